//! How much memory a sort may use.

use std::sync::LazyLock;

/// The size that the user gave, if any.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget(pub Option<usize>);

impl Budget {
    const LEAST_GIVEN: usize = 1 << 10;
    const ALWAYS_THERE: usize = 4 << 20;

    /// As much of `wanted` as the budget allows. Small sorts never have to ask the system.
    pub fn grant(&self, wanted: usize) -> usize {
        // Half, because others need memory too, and tied lines need room that is not counted.
        static DEFAULT: LazyLock<usize> = LazyLock::new(|| to_usize(system::available() / 2));
        static CEILING: LazyLock<usize> = LazyLock::new(|| to_usize(system::address_space() / 2));
        let asked = self.0.map_or(wanted, |given| wanted.min(given.max(Self::LEAST_GIVEN)));
        if asked <= Self::ALWAYS_THERE {
            return asked;
        }
        let ceiling = if self.0.is_some() { *CEILING } else { DEFAULT.min(*CEILING) };
        asked.min(ceiling.max(Self::ALWAYS_THERE))
    }
}

/// The machine's physical memory.
pub(crate) fn total_memory() -> usize {
    to_usize(system::total())
}

fn to_usize(bytes: u64) -> usize {
    usize::try_from(bytes).unwrap_or(usize::MAX / 4)
}

#[cfg(target_os = "linux")]
mod system {
    use std::fs::read_to_string;
    use std::path::Path;

    use rustix::process::{Resource, getrlimit};

    /// Where `/proc` is missing.
    const ASSUMED: u64 = 1 << 30;

    pub fn total() -> u64 {
        kibibytes("/proc/meminfo", "MemTotal:").unwrap_or(ASSUMED)
    }

    pub fn available() -> u64 {
        let free = kibibytes("/proc/meminfo", "MemAvailable:").unwrap_or(ASSUMED);
        let membership = read_to_string("/proc/self/cgroup").unwrap_or_default();
        free.min(cgroup_room(Path::new("/sys/fs/cgroup"), &membership).unwrap_or(free))
    }

    /// The room below the limits of `ulimit`, which not even `-S` can pass.
    pub fn address_space() -> u64 {
        let room = |(resource, used)| {
            let limit = getrlimit(resource).current?;
            // A growing buffer asks for a quarter more address space than it touches.
            Some(limit.saturating_sub(kibibytes("/proc/self/status", used).unwrap_or(0)) / 4 * 3)
        };
        let limits = [(Resource::As, "VmSize:"), (Resource::Data, "VmData:")];
        limits.into_iter().filter_map(room).min().unwrap_or(u64::MAX)
    }

    /// The least room in the process's control groups and those above them, of either version.
    fn cgroup_room(root: &Path, membership: &str) -> Option<u64> {
        let groups = membership.lines().filter_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            let (mount, limits, used): (_, &[_], _) = match controllers {
                "" => (root.to_owned(), &["memory.max", "memory.high"], "anon"),
                "memory" => (root.join("memory"), &["memory.limit_in_bytes"], "total_rss"),
                _ => return None,
            };
            let room = |group: &Path| {
                let folder = mount.join(group);
                let limit = |name: &&str| {
                    read_to_string(folder.join(name)).ok()?.trim().parse::<u64>().ok()
                };
                let used = figure(folder.join("memory.stat"), used).unwrap_or(0);
                Some(limits.iter().filter_map(limit).min()?.saturating_sub(used))
            };
            Path::new(group.trim_start_matches('/')).ancestors().filter_map(room).min()
        });
        groups.min()
    }

    fn kibibytes(path: &str, label: &str) -> Option<u64> {
        figure(path, label)?.checked_mul(1024)
    }

    /// The number on the line that starts with `label`.
    fn figure(path: impl AsRef<Path>, label: &str) -> Option<u64> {
        read_to_string(path).ok()?.lines().find_map(|line| {
            let mut words = line.split_whitespace();
            (words.next()? == label).then(|| words.next()?.parse().ok())?
        })
    }

    #[cfg(test)]
    mod tests {
        use super::*;
        use std::fs;

        #[test]
        fn the_tightest_control_group_counts() {
            let root = tempfile::tempdir().unwrap();
            for (path, content) in [
                ("jobs/memory.max", "9000\n"),
                ("jobs/memory.stat", "anon 1000\nfile 7000\n"),
                ("jobs/mine/memory.max", "max\n"),
                ("memory/memory.limit_in_bytes", "5000\n"),
            ] {
                let path = root.path().join(path);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, content).unwrap();
            }
            assert_eq!(cgroup_room(root.path(), "0::/jobs/mine\n"), Some(8000));
            assert_eq!(
                cgroup_room(root.path(), "4:memory:/container\n0::/jobs/mine\n"),
                Some(5000)
            );
            assert_eq!(cgroup_room(root.path(), "0::/\n"), None);
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    fn memory() -> sysinfo::System {
        let mut system = sysinfo::System::new();
        system.refresh_memory();
        system
    }

    pub fn total() -> u64 {
        memory().total_memory()
    }

    pub fn available() -> u64 {
        memory().available_memory()
    }

    pub fn address_space() -> u64 {
        u64::MAX
    }
}

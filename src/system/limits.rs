//! How much memory there is, in bytes, and how many files may be open.

pub(crate) fn open_files() -> usize {
    #[cfg(unix)]
    if let Some(limit) = rustix::process::getrlimit(rustix::process::Resource::Nofile).current {
        return to_usize(limit);
    }
    usize::MAX
}

/// The machine's physical memory.
pub(crate) fn total_memory() -> usize {
    to_usize(platform::total())
}

/// What is free, in the machine and in the process's control groups.
pub(crate) fn available_memory() -> usize {
    to_usize(platform::available())
}

/// The room below the limits of `ulimit`.
pub(crate) fn free_address_space() -> usize {
    to_usize(platform::address_space())
}

fn to_usize(bytes: u64) -> usize {
    usize::try_from(bytes).unwrap_or(usize::MAX / 4)
}

#[cfg(target_os = "linux")]
mod platform {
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

    pub fn address_space() -> u64 {
        let room = |(resource, used)| {
            let limit = getrlimit(resource).current?;
            Some(limit.saturating_sub(kibibytes("/proc/self/status", used).unwrap_or(0)))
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
mod platform {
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

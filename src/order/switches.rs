//! The one table of switches, and an order as text: `natural,decimal,locale=sv`.

use std::fmt;
use std::str::FromStr;

use super::natural::LocaleError;
use super::table::{ORDERS, Order, Row};

/// A setting of an order, by the name that [`Order::with`] takes.
///
/// ```
/// use digitsort::Switch;
///
/// let on_or_off = Switch::all().iter().filter(|switch| switch.value_name().is_none());
/// assert!(on_or_off.map(Switch::name).any(|name| name == "dirs-first"));
/// ```
#[derive(Debug)]
pub struct Switch {
    name: &'static str,
    help: &'static str,
    value_name: Option<&'static str>,
    /// The name of the order that it belongs to.
    pub(crate) order: &'static str,
    /// Its value, if the order has the switch and it is on.
    get: fn(&Order) -> Option<String>,
    set: fn(Order, &str) -> Result<Order, Fault>,
}

const ON: &str = "true";
const OFF: &str = "false";

/// The row of a switch that is a `bool` in the settings of a variant.
macro_rules! on_or_off {
    ($order:literal, $variant:ident.$field:ident, $name:literal, $help:literal) => {
        Switch {
            name: $name,
            help: $help,
            value_name: None,
            order: $order,
            get: |order| matches!(order, Order::$variant(of) if of.$field).then(|| ON.into()),
            set: |order, value| match (order, value) {
                (Order::$variant(of), ON | OFF) => Ok(Order::$variant(of.$field(value == ON))),
                (order, OFF) => Ok(order),
                (order, ON) => Err(Fault::Foreign(order.name(), $name)),
                _ => Err(Fault::Value($name, "true or false", value.into())),
            },
        }
    };
}

#[rustfmt::skip]
static SWITCHES: &[Switch] = &[
    on_or_off!("natural", Natural.case_sensitive, "case-sensitive",
        "Put capitals before small letters"),
    on_or_off!("natural", Natural.decimal, "decimal",
        "Read fractions: 2.125 before 2.5"),
    on_or_off!("natural", Natural.signed, "signed",
        "Read - and + as signs, unless a letter or digit is before them"),
    on_or_off!("natural", Natural.dirs_first, "dirs-first",
        "Put folders, which have a slash after their names, before files"),
    on_or_off!("natural", Natural.numerals, "numerals",
        "Read Roman, Chinese and Japanese numerals: V before IX"),
    LOCALE,
    on_or_off!("number", Number.decimal_comma, "decimal-comma",
        "Read a comma as the decimal mark, and a point as a thousands separator"),
    SEED,
];

const LOCALE: Switch = Switch {
    name: "locale",
    help: "Use the alphabet or decimal mark of a language, such as sv, de or zh",
    value_name: Some("TAG"),
    order: "natural",
    get: |order| match order {
        Order::Natural(natural) => natural.locale_tag().map(String::from),
        _ => None,
    },
    set: |order, tag| match order {
        Order::Natural(natural) => Ok(natural.locale(tag)?.into()),
        Order::Number(number) => Ok(number.locale(tag)?.into()),
        order => Err(Fault::Foreign(order.name(), "locale")),
    },
};

const SEED: Switch = Switch {
    name: "seed",
    help: "Choose the shuffle",
    value_name: Some("N"),
    order: "random",
    get: |order| if let Order::Random(seed @ 1..) = order { Some(seed.to_string()) } else { None },
    set: |order, seed| match (order, seed.parse()) {
        (Order::Random(_), Ok(seed)) => Ok(Order::Random(seed)),
        (_, Err(_)) => Err(Fault::Value("seed", "a whole number below 2^64", seed.into())),
        (order, _) => Err(Fault::Foreign(order.name(), "seed")),
    },
};

impl Switch {
    /// The switches of all orders. Later releases may add to the list.
    pub fn all() -> &'static [Self] {
        SWITCHES
    }

    /// Its name, such as `dirs-first`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it does, in one line.
    pub fn help(&self) -> &'static str {
        self.help
    }

    /// What its value is, such as `TAG`, or `None` if it is only on or off.
    pub fn value_name(&self) -> Option<&'static str> {
        self.value_name
    }
}

/// The error of [`Order::with`], and of parsing an [`Order`].
///
/// ```
/// let error = "bytes,decimal".parse::<digitsort::Order>().unwrap_err();
/// assert_eq!(error.to_string(), "the order bytes has no switch decimal");
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct OrderError(Fault);

#[derive(Clone, Debug, thiserror::Error)]
enum Fault {
    #[error("{0:?} is not an order; they are {all}", all = list(ORDERS, |row| row.name))]
    Order(String),
    #[error("{0:?} is not a switch; they are {all}", all = list(SWITCHES, Switch::name))]
    Switch(String),
    #[error("the order {0} has no switch {1}")]
    Foreign(&'static str, &'static str),
    #[error("the switch {0} takes {1}, but not {2:?}")]
    Value(&'static str, &'static str, String),
    #[error("the switch {0} needs a value, as in {0}={1}")]
    NoValue(&'static str, &'static str),
    #[error(transparent)]
    Locale(#[from] LocaleError),
}

fn list<T>(rows: &[T], name: fn(&T) -> &'static str) -> String {
    rows.iter().map(name).collect::<Vec<_>>().join(", ")
}

impl Order {
    /// Sets a [`Switch`] by its name, in which `_` may stand for `-`. One that is only on or off
    /// takes `true` or `false`.
    ///
    /// # Errors
    ///
    /// If the switch is unknown, the value does not suit it, or it would turn on what this order
    /// does not have.
    ///
    /// ```
    /// use digitsort::{Natural, Order};
    ///
    /// let order = Order::default().with("dirs-first", "true")?;
    /// assert_eq!(order, Natural::new().dirs_first(true).into());
    /// # Ok::<(), digitsort::OrderError>(())
    /// ```
    pub fn with(self, switch: &str, value: &str) -> Result<Self, OrderError> {
        self.set(switch, Some(value)).map_err(OrderError)
    }

    fn set(self, name: &str, value: Option<&str>) -> Result<Self, Fault> {
        let dashed = name.replace('_', "-");
        let switch = SWITCHES.iter().find(|switch| switch.name == dashed);
        let switch = switch.ok_or_else(|| Fault::Switch(name.into()))?;
        match (value, switch.value_name) {
            (None, Some(wanted)) => Err(Fault::NoValue(switch.name, wanted)),
            _ => (switch.set)(self, value.unwrap_or(ON)),
        }
    }
}

/// Reads an order's name and then its switches, with commas between them.
///
/// ```
/// use digitsort::{Natural, Order};
///
/// assert_eq!("semver".parse::<Order>()?, Order::Semver);
/// let swedish = Natural::new().decimal(true).locale("sv")?;
/// assert_eq!("natural, decimal, locale=sv".parse::<Order>()?, swedish.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl FromStr for Order {
    type Err = OrderError;

    fn from_str(text: &str) -> Result<Self, OrderError> {
        let mut words = text.split(',').map(str::trim);
        let name = words.next().unwrap_or_default();
        let row = Row::named(name).ok_or_else(|| OrderError(Fault::Order(name.into())))?;
        let switched = words.try_fold(row.order(), |order, word| match word.split_once('=') {
            Some((switch, value)) => order.set(switch.trim_end(), Some(value.trim_start())),
            None => order.set(word, None),
        });
        switched.map_err(OrderError)
    }
}

/// Writes the text that parses to an equal order.
///
/// ```
/// use digitsort::{Natural, Order};
///
/// let order = Order::from(Natural::new().signed(true).locale("sv")?);
/// assert_eq!(order.to_string(), "natural,signed,locale=sv");
/// # Ok::<(), digitsort::LocaleError>(())
/// ```
impl fmt::Display for Order {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut text = self.name().to_owned();
        for switch in SWITCHES {
            match ((switch.get)(self), switch.value_name) {
                (Some(value), Some(_)) => text.extend([",", switch.name, "=", &value]),
                (Some(_), None) => text.extend([",", switch.name]),
                (None, _) => {}
            }
        }
        formatter.pad(&text)
    }
}

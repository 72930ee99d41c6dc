//! Paths in JSON: a string where that is possible, and `{"bytes": [116, 255]}` where it is not.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum JsonPath<'a> {
    Text(Cow<'a, str>),
    Raw { bytes: Cow<'a, [u8]> },
}

impl<'a> From<&'a [u8]> for JsonPath<'a> {
    fn from(path: &'a [u8]) -> Self {
        str::from_utf8(path)
            .map_or(Self::Raw { bytes: path.into() }, |text| Self::Text(text.into()))
    }
}

pub(super) fn serialize<S: Serializer>(path: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    JsonPath::from(path).serialize(serializer)
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    Ok(match JsonPath::deserialize(deserializer)? {
        JsonPath::Text(text) => text.into_owned().into_bytes(),
        JsonPath::Raw { bytes } => bytes.into_owned(),
    })
}

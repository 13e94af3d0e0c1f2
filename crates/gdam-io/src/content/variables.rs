//! Which of a file's several arrays or sheets is meant.

use crate::error::{listing, refuse};
use crate::table::same_name;
use crate::{Error, ReadOptions, Remedy, Result, message};

/// The place among `(name, could it be what is wanted)` of the one that `option` asks for, else of
/// the one that a store remembers, else of the only one that could be.
pub(super) fn choose(
    parts: &[(String, bool)],
    option: &'static str,
    asked: Option<&str>,
    options: &ReadOptions,
) -> Result<usize> {
    let names = || parts.iter().map(|part| part.0.as_str());
    let find = |wanted: &str| {
        let exact = names().position(|name| name == wanted);
        exact.or_else(|| names().position(|name| same_name(name, wanted)))
    };
    if let Some(name) = asked {
        return find(name).ok_or_else(|| Error::not_found(option, name, names()));
    }
    let fitting: Vec<_> = (0..parts.len()).filter(|&place| parts[place].1).collect();
    match (options.preferred(option).and_then(find), &fitting[..]) {
        (Some(place), _) | (None, &[place]) => Ok(place),
        _ if parts.len() == 1 => Ok(0),
        _ if parts.is_empty() => refuse!("there is no {option} that holds real numbers"),
        (_, []) => {
            let names = format!("none of {} has the shape of a graph; ", listing(names()));
            Err(message![names, Remedy::Option(option), " names one to read"].into())
        }
        _ => {
            let names = listing(fitting.iter().map(|&place| &parts[place].0));
            Err(Error::ambiguous(format!("any of {names} may be meant"), Remedy::Option(option)))
        }
    }
}

/// The place of the array to read, among those with these names and shapes.
pub(super) fn choose_array(
    arrays: Vec<(String, Vec<usize>)>,
    options: &ReadOptions,
) -> Result<usize> {
    let has_triangles = options.triangle.is_some() || options.preferred("triangle").is_some();
    let fits = |shape: &[usize]| match *shape {
        [rows, columns] if options.signals == Some(true) => rows > 1 && columns > 1,
        [.., length] if has_triangles && shape.len() < 3 => length > 1,
        [rows, columns] => rows == columns && rows > 1,
        [a, b, c] => b > 1 && (a == b || b == c),
        _ => false,
    };
    // If none fits, the only one that is more than a number has the most telling fault.
    let any_fits = arrays.iter().any(|(_, shape)| fits(shape));
    let is_candidate =
        |shape: &[usize]| if any_fits { fits(shape) } else { shape.iter().any(|&size| size > 1) };
    let parts: Vec<_> =
        arrays.into_iter().map(|(name, shape)| (name, is_candidate(&shape))).collect();
    choose(&parts, "variable", options.variable.as_deref(), options)
}

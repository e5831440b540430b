//! Optional content: which layers a viewer shows when it opens the file.

use std::collections::HashMap;

use hayro_font::hayro_syntax::object::{Array, Dict, Name, Object, ObjectIdentifier};
use hayro_font::hayro_syntax::xref::XRef;

use super::objects::{dictionaries, has_name};

/// How many terms of an expression are followed. In a damaged file it contains itself.
const MAX_TERMS: usize = 256;

pub struct Layers<'a> {
    xref: &'a XRef,
    is_on: HashMap<ObjectIdentifier, bool>,
    is_on_by_default: bool,
}

impl<'a> Layers<'a> {
    pub fn of(catalog: &Dict<'a>, xref: &'a XRef) -> Self {
        let properties = catalog.get::<Dict>("OCProperties").unwrap_or_default();
        let opening = properties.get::<Dict>("D").unwrap_or_default();
        let mut is_on = HashMap::new();
        for (key, state) in [("ON", true), ("OFF", false)] {
            is_on.extend(dictionaries(&opening, key, xref).iter().filter_map(Dict::obj_id).map(|id| (id, state)));
        }
        // A layer can also ask to be hidden on the screen alone, as a watermark for printing does.
        for rule in dictionaries(&opening, "AS", xref).iter().filter(|rule| has_name(rule, "Event", "View")) {
            is_on.extend(dictionaries(rule, "OCGs", xref).iter().filter_map(|layer| layer.obj_id().zip(wish(layer))));
        }
        Self { xref, is_on, is_on_by_default: !has_name(&opening, "BaseState", "OFF") }
    }

    /// Whether an annotation, a picture or a form lies on a hidden layer.
    pub fn hide(&self, object: &Dict<'a>) -> bool {
        object.get::<Dict>("OC").is_some_and(|condition| !self.meet(&condition))
    }

    /// `condition` is a layer, or a rule over several.
    pub fn meet(&self, condition: &Dict<'a>) -> bool {
        if !has_name(condition, "Type", "OCMD") {
            return self.is_shown(condition);
        }
        let mut terms_left = MAX_TERMS;
        if let Some(expression) = condition.get::<Array>("VE") {
            return self.evaluate(&expression, &mut terms_left);
        }
        let mut layers = dictionaries(condition, "OCGs", self.xref);
        layers.extend(condition.get::<Dict>("OCGs"));
        let shown = layers.iter().filter(|layer| self.is_shown(layer)).count();
        match condition.get::<Name>("P").as_ref().map(Name::as_str) {
            _ if layers.is_empty() => true,
            Some("AllOn") => shown == layers.len(),
            Some("AnyOff") => shown < layers.len(),
            Some("AllOff") => shown == 0,
            _ => shown > 0,
        }
    }

    fn is_shown(&self, layer: &Dict) -> bool {
        layer.obj_id().and_then(|id| self.is_on.get(&id)).copied().unwrap_or(self.is_on_by_default)
    }

    fn evaluate(&self, expression: &Array<'a>, terms_left: &mut usize) -> bool {
        let mut terms = expression.iter::<Object>();
        let operator = terms.next().and_then(Object::into_name);
        let mut values = Vec::new();
        for term in terms {
            let Some(fewer) = terms_left.checked_sub(1) else { return true };
            *terms_left = fewer;
            match term {
                Object::Dict(layer) => values.push(self.is_shown(&layer)),
                Object::Array(inner) => values.push(self.evaluate(&inner, terms_left)),
                _ => {}
            }
        }
        match operator.as_ref().map(Name::as_str) {
            Some("And") => !values.contains(&false),
            Some("Or") => values.contains(&true),
            Some("Not") => !values.contains(&true),
            _ => true,
        }
    }
}

/// Whether the layer asks to be shown on a screen.
fn wish(layer: &Dict) -> Option<bool> {
    Some(layer.get::<Dict>("Usage")?.get::<Dict>("View")?.get::<Name>("ViewState")?.as_str() != "OFF")
}

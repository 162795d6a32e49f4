//! Points at their coordinates, and routes through them.

use super::layer::Layer;
use crate::base::decimal;
use crate::base::diagnostic::Result;
use crate::model::Key;
use crate::read::value::Value;
use crate::show::render::drawing::{
    Drawing, GREY, INK, PALETTE, Point, circle, colour, label, line, point_list, text_width,
};
use svg::node::element::Polygon;

/// The longer side of the map.
const SIDE: f64 = 640.0;
const TEXT_SIZE: f64 = 11.0;
/// The length of an arrow's head. A leg gets one only if it is a few times as long.
const ARROW: f64 = 7.0;

pub struct Map {
    /// Each point's name, and its place with north or greater `y` at the top.
    points: Vec<(String, Point)>,
    /// Each route's name, and its points.
    routes: Vec<(String, Vec<usize>)>,
}

impl Map {
    pub(super) fn read(points: &Layer<'_>, routes: Option<&Layer<'_>>) -> Result<Map> {
        let is_globe = points.name == "globe";
        let pair = if is_globe { "(latitude, longitude)" } else { "(x, y)" };
        let fault = || points.fault(&format!("{pair} for each point, keyed by point"));
        let items = points.value.as_collection().ok_or_else(fault)?;
        let place = |value: Value| {
            let pair = value.as_collection().filter(|pair| pair.len() == 2)?;
            let [a, b] = [0, 1].map(|side| pair.get(side).as_number().map(|number| decimal::approximate(&number)));
            Some(if is_globe { (b?, -a?) } else { (a?, -b?) })
        };
        let mut places: Vec<Point> = items.values().map(place).collect::<Option<_>>().ok_or_else(fault)?;
        if is_globe {
            // A degree of longitude is shorter away from the equator.
            let latitude = places.iter().map(|place| place.1).sum::<f64>() / places.len() as f64;
            places.iter_mut().for_each(|place| place.0 *= libm::cos(latitude.to_radians()));
        }
        let mut map =
            Map { points: items.each_key().map(|key| key.to_string()).zip(places).collect(), routes: Vec::new() };
        let Some(layer) = routes else { return Ok(map) };
        let fault = || layer.fault(&format!("a list of keys of `{}`, or several such lists", points.name));
        let given = layer.value.as_collection().ok_or_else(fault)?;
        let mut named = Vec::from_iter(given.entries().map(|(key, route)| (key.to_string(), route)));
        if given.values().all(|value| value.as_collection().is_none()) {
            named = vec![(String::new(), layer.value.clone())];
        }
        for (name, route) in named {
            let stops = route.as_collection().ok_or_else(fault)?.values().map(|stop| items.place(&Key::of(&stop)?));
            map.routes.push((name, stops.collect::<Option<_>>().ok_or_else(fault)?));
        }
        Ok(map)
    }

    /// The points, scaled to the page.
    fn places(&self) -> Vec<Point> {
        let ends = |side: fn(&Point) -> f64| {
            let values = self.points.iter().map(|(_, place)| side(place));
            values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
        };
        let ((west, east), (north, south)) = (ends(|place| place.0), ends(|place| place.1));
        let scale = SIDE / (east - west).max(south - north).max(f64::MIN_POSITIVE * SIDE);
        self.points.iter().map(|(_, (x, y))| ((x - west) * scale, (y - north) * scale + TEXT_SIZE)).collect()
    }

    pub(super) fn draw(&self, drawing: &mut Drawing) {
        let places = self.places();
        let named = |(name, _): &(String, _)| PALETTE.iter().position(|swatch| name.eq_ignore_ascii_case(swatch.name));
        let ranks: Option<Vec<usize>> = self.routes.iter().map(named).collect();
        let ranks = ranks.unwrap_or_else(|| (0..self.routes.len()).collect());
        // A point on several routes, such as a depot, is dark, and one on none is white.
        let mut fills = vec!["white".to_owned(); places.len()];
        for (&rank, (_, stops)) in ranks.iter().zip(&self.routes) {
            for leg in stops.windows(2).filter(|leg| leg[0] != leg[1]) {
                draw_leg(drawing, places[leg[0]], places[leg[1]], &colour(rank));
            }
            for stop in stops {
                let is_own = fills[*stop] == "white" || fills[*stop] == colour(rank);
                fills[*stop] = if is_own { colour(rank) } else { INK.into() };
            }
        }
        let radius = if places.len() > 200 { 2.5 } else { 5.0 };
        for (&(x, y), fill) in places.iter().zip(fills) {
            drawing.add(circle((x, y), radius, &fill).set("stroke", INK));
            drawing.reach((x + radius, y + radius));
        }
        self.draw_names(drawing, &places);
        let is_used = |(_, (name, stops)): &(usize, &(String, Vec<usize>))| {
            !name.is_empty() && stops.iter().any(|stop| *stop != stops[0])
        };
        drawing.add_legend(ranks.into_iter().zip(&self.routes).filter(is_used).map(|(rank, (name, _))| (rank, name)));
    }

    /// Names each point above or below it, unless the name would cover an earlier one in both places.
    fn draw_names(&self, drawing: &mut Drawing, places: &[Point]) {
        const MOST_NAMED: usize = 200;
        let mut taken: Vec<(Point, f64)> = Vec::new();
        for ((name, _), (x, y)) in self.points.iter().zip(places).filter(|_| places.len() <= MOST_NAMED) {
            let width = text_width(name, TEXT_SIZE);
            let is_clear = |(x, y): &Point| {
                taken
                    .iter()
                    .all(|(other, wide)| (other.0 - x).abs() > (wide + width) / 2.0 || (other.1 - y).abs() > TEXT_SIZE)
            };
            if let Some(spot) = [-12.0, 12.0].map(|shift| (x.max(width / 2.0), y + shift)).into_iter().find(is_clear) {
                let text = label(name, spot, TEXT_SIZE).set("stroke", "white").set("stroke-width", 3);
                drawing.add(text.set("paint-order", "stroke"));
                drawing.reach((spot.0 + width / 2.0, spot.1 + TEXT_SIZE));
                taken.push((spot, width));
            }
        }
    }
}

/// The palette is pale, so a leg has a dark edge. Its arrow stands halfway.
fn draw_leg(drawing: &mut Drawing, from: Point, to: Point, colour: &str) {
    drawing.add(line(from, to, GREY, 4.0));
    drawing.add(line(from, to, colour, 2.8));
    let length = (to.0 - from.0).hypot(to.1 - from.1);
    if length > 4.0 * ARROW {
        let (across, down) = ((to.0 - from.0) / length * ARROW, (to.1 - from.1) / length * ARROW);
        let (x, y) = ((from.0 + to.0) / 2.0, (from.1 + to.1) / 2.0);
        let corners = [(x + across, y + down), (x - down / 1.6, y + across / 1.6), (x + down / 1.6, y - across / 1.6)];
        drawing.add(Polygon::new().set("points", point_list(&corners)).set("fill", colour).set("stroke", GREY));
    }
}

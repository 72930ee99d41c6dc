//! A bar chart, as SVG.

const LABELS: f64 = 170.0;
const BARS: f64 = 420.0;
const ROW: usize = 24;

pub fn draw(title: &str, bars: &[(String, f64)]) -> String {
    let longest = bars.iter().map(|&(_, value)| value).fold(1.0, f64::max);
    let (width, height) = (LABELS + BARS + 60.0, ROW * (bars.len() + 2));
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' font-family='sans-serif' font-size='13'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='{LABELS}' y='22' font-weight='bold'>{title}</text>\n"
    );
    for (row, (label, value)) in bars.iter().enumerate() {
        let (top, length) = (ROW * row + 36, BARS * value / longest);
        let (baseline, before, after) = (top + 14, LABELS - 8.0, LABELS + length + 6.0);
        svg += &format!(
            "<text x='{before}' y='{baseline}' text-anchor='end'>{label}</text>\
             <rect x='{LABELS}' y='{top}' width='{length:.1}' height='18' fill='#3b6ea5'/>\
             <text x='{after:.1}' y='{baseline}'>{value:.0}</text>\n"
        );
    }
    svg + "</svg>\n"
}

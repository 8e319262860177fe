//! Tells a picture that `plot` wrote from one that a person has drawn or edited.

/// This attribute ends the root element's tag, and holds a checksum of the rest of the picture.
const ATTRIBUTE: &str = " data-primeplay=\"";

/// Release 1.0 signed no picture. Each one that it wrote begins like this.
const UNSIGNED_START: &str = "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"1280\" height=\"720\" \
    viewBox=\"0 0 1280 720\" role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" \
    font-size=\"22\" fill=\"#222\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n";
/// Each further line of an unsigned picture is one of these tags, here without their values.
const UNSIGNED_TAGS: [&str; 7] = [
    "<title",
    "<path fill= d=/",
    "<path fill= shape-rendering= d=/",
    "<path fill= stroke= stroke-width= stroke-dasharray= d=/",
    "<text x= y= text-anchor=",
    "<text x= y= text-anchor= transform=",
    "<text x= y= text-anchor= font-size= font-weight=",
];

pub fn sign(svg: &str) -> String {
    // This is the 64-bit FNV-1a hash, which is the same in every release.
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let checksum = svg.bytes().fold(0xcbf2_9ce4_8422_2325, step);
    svg.replacen('>', &format!("{ATTRIBUTE}{checksum:016x}\">"), 1)
}

/// Whether `plot` wrote this picture, and nothing but its line ends has changed since.
pub fn is_own_picture(svg: &str) -> bool {
    let svg = svg.replace("\r\n", "\n");
    if let Some(body) = svg.strip_prefix(UNSIGNED_START) {
        let elements = body.strip_suffix("</svg>\n").filter(|body| body.starts_with("<title>"));
        return elements.is_some_and(|elements| elements.lines().all(is_unsigned_element));
    }
    let unsigned = || {
        let (before, signed) = svg.split_once(ATTRIBUTE)?;
        Some([before, signed.split_once('"')?.1].concat())
    };
    unsigned().is_some_and(|unsigned| sign(&unsigned) == svg)
}

fn is_unsigned_element(line: &str) -> bool {
    let (tag, rest) = line.split_once('>').unwrap_or_default();
    let without_values: String = tag.split('"').step_by(2).collect();
    let text = rest.trim_end_matches("</text>").trim_end_matches("</title>");
    UNSIGNED_TAGS.contains(&&*without_values) && !text.contains('<')
}

//! Tells a picture that `plot` wrote from one that a person has drawn or edited.

/// This attribute ends the root element's tag, and holds a checksum of the rest of the picture.
const ATTRIBUTE: &str = " data-primeplay=\"";

pub fn sign(svg: &str) -> String {
    // This is the 64-bit FNV-1a hash, which is the same in every release.
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let checksum = svg.bytes().fold(0xcbf2_9ce4_8422_2325, step);
    svg.replacen('>', &format!("{ATTRIBUTE}{checksum:016x}\">"), 1)
}

/// Whether `plot` wrote this picture, and nothing but its line ends has changed since.
pub fn is_own_picture(svg: &str) -> bool {
    let svg = svg.replace("\r\n", "\n");
    let unsigned = || {
        let (before, signed) = svg.split_once(ATTRIBUTE)?;
        Some([before, signed.split_once('"')?.1].concat())
    };
    unsigned().is_some_and(|unsigned| sign(&unsigned) == svg)
}

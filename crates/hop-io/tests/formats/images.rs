use std::io::Cursor;

use hop_core::Random;
use hop_io::patterns::{Options, read_cues, read_patterns, read_real_patterns, write_states};
use hop_io::{Polarity, Reader, Remedy};
use image::codecs::gif::GifEncoder;
use image::{Frame, GrayImage, ImageBuffer, ImageEncoder, ImageFormat, Luma, Rgba, RgbaImage};

use crate::common::{
    Files, assert_asks, assert_refused, assert_remedy, bits, holding, npy, sized, stored,
};

fn encoded(image: impl Into<image::DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn drawn(side: u32, is_ink: impl Fn(u32, u32) -> bool) -> GrayImage {
    GrayImage::from_fn(side, side, |x, y| Luma([if is_ink(x, y) { 0 } else { 255 }]))
}

fn as_bits(image: &GrayImage) -> String {
    image.iter().map(|&level| if level < 128 { '1' } else { '0' }).collect()
}

#[test]
fn dark_is_ink_however_an_image_is_stored() {
    let files = Files::new();
    let grey = |levels: [u8; 4]| GrayImage::from_vec(4, 1, levels.into()).unwrap();
    grey([0, 10, 30, 40]).save(files.path("dark.png")).unwrap();
    grey([200, 200, 255, 255]).save(files.path("pale.bmp")).unwrap();
    ImageBuffer::from_fn(4, 1, |x, _| Rgba([0, 0, 0, if x < 2 { 255_u8 } else { 0 }]))
        .save(files.path("alpha.png"))
        .unwrap();
    ImageBuffer::from_fn(4, 1, |x, _| Luma([100 * x as u16])).save(files.path("deep.png")).unwrap();
    files.write("plain.pbm", "P1\n4 1\n1 1 0 0\n");

    let mut turned = Vec::new();
    let mut encoder = image::codecs::png::PngEncoder::new(&mut turned);
    encoder
        .set_exif_metadata(
            b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x03\0\0\0\0\0\0\0".into(),
        )
        .unwrap();
    encoder.write_image(&[255, 255, 0, 0], 4, 1, image::ExtendedColorType::L8).unwrap();
    files.write("upside-down.PNG", turned);
    assert_eq!(bits(files.path(""), Options::default()).unwrap(), ["1100"; 6]);
    assert_eq!(
        bits(files.path("dark.png"), Options { threshold: Some(0.02), ..Options::default() })
            .unwrap(),
        ["1000"]
    );
    assert_eq!(
        read_real_patterns(&[files.path("alpha.png")], &Options::default()).unwrap().0,
        ndarray::array![[0., 0., 1., 1.]]
    );
}

#[test]
fn folders_are_read_in_natural_order_and_mixed_sizes_need_a_size() {
    let files = Files::new();
    for name in ["p10.pbm", "p2.pbm", ".hidden.pbm", "Thumbs.db"] {
        files.write(name, "P1 2 1 1 0");
    }
    assert_eq!(
        read_patterns(&[files.path("")], &Options::default()).unwrap().1.labels,
        ["p2", "p10"]
    );
    files.write("q.pbm", "P1 4 2 1 1 0 0 1 1 0 0");
    assert_remedy(bits(files.path(""), Options::default()), Remedy::Resize);
    assert_eq!(
        bits(files.path(""), Options { size: "2x1".parse().ok(), ..Options::default() }).unwrap(),
        ["10"; 3]
    );
    assert_remedy(
        bits(files.write("huge.pgm", "P5 60000 60000 255 "), Options::default()),
        Remedy::Memory,
    );
}

#[test]
fn written_states_read_back() {
    let files = Files::new();
    let (patterns, catalog) =
        read_patterns(&[files.write("p.pbm", "P1 3 2 1 1 0 0 1 0")], &Options::default()).unwrap();
    for name in ["o.npy", "o.csv", "o.png", "o.pbm", "o.pgm", "o.ppm", "o.gif", "o.bmp", "folder"] {
        write_states(
            &files.path(name),
            &["../escape".into()],
            &patterns.iter().collect::<Vec<_>>(),
            &catalog,
        )
        .unwrap();
        assert_eq!(bits(files.path(name), Options::default()).unwrap(), ["110010"], "{name}");
    }
}

#[test]
fn thin_lines_survive_scaling_in_either_colour() {
    let fine = drawn(256, |x, y| x == 100 || y == 20);
    let coarse = drawn(32, |x, y| x == 100 / 8 || y == 20 / 8);
    for is_inverted in [false, true] {
        let [fine, coarse] = [&fine, &coarse].map(|image| {
            GrayImage::from_fn(image.width(), image.width(), |x, y| {
                Luma([image[(x, y)][0] ^ (255 * u8::from(is_inverted))])
            })
        });
        let options = sized("32x32", holding(encoded(fine, ImageFormat::Png)));
        assert_eq!(bits("p".into(), options).unwrap(), [as_bits(&coarse)]);
    }
}

#[test]
fn specks_and_the_edges_of_shapes_do_not_grow_into_lines() {
    let is_in_square = |x, y, scale: u32| {
        (2 * scale..6 * scale).contains(&x) && (2 * scale..6 * scale).contains(&y)
    };
    let specked = drawn(64, |x, y| {
        is_in_square(x, y, 8) || (x, y) == (4, 60) || (y == 15 && is_in_square(x, 20, 8))
    });
    let options = sized("8x8", holding(encoded(specked, ImageFormat::Png)));
    assert_eq!(
        bits("p".into(), options).unwrap(),
        [as_bits(&drawn(8, |x, y| is_in_square(x, y, 1)))]
    );
}

#[test]
fn line_art_on_a_noisy_ground_keeps_just_its_lines() {
    let clean = drawn(96, |x, y| x / 2 == 20 || y / 2 == 30);
    let noise = hop_core::State::random(96 * 96, &mut Random::new(1));
    let mut noisy = clean.clone();
    for (level, is_dimmed) in noisy.iter_mut().zip(noise.iter()) {
        *level = (*level).max(30) - 24 * u8::from(is_dimmed);
    }
    assert_eq!(
        bits("p".into(), holding(encoded(noisy, ImageFormat::Jpeg))).unwrap(),
        [as_bits(&clean)]
    );
}

#[test]
fn a_white_icon_on_a_transparent_ground_is_ink() {
    let icon = RgbaImage::from_fn(4, 1, |x, _| Rgba([255, 255, 255, if x < 2 { 255 } else { 0 }]));
    assert_eq!(bits("p".into(), holding(encoded(icon, ImageFormat::Png))).unwrap(), ["1100"]);
}

#[test]
fn a_truncated_image_is_refused() {
    let files = Files::new();
    let image = image::DynamicImage::from(drawn(64, |x, y| (x * y) % 7 < 3)).into_rgb8();
    for format in
        [ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::Gif, ImageFormat::Bmp, ImageFormat::Pnm]
    {
        let bytes = encoded(image.clone(), format);
        let name = format!("cut.{}", format.extensions_str()[0]);
        assert!(bits(files.write(&name, &bytes), Options::default()).is_ok(), "{name}");
        assert_refused(
            bits(files.write(&name, &bytes[..3 * bytes.len() / 4]), Options::default()),
            &name,
        );
    }
}

#[test]
fn an_animation_gives_its_frames() {
    let frames = [0, 1].map(|column| drawn(2, move |x, _| x == column));
    let frames = frames.map(|frame| Frame::new(image::DynamicImage::from(frame).into_rgba8()));
    let mut gif = Vec::new();
    GifEncoder::new(&mut gif).encode_frames(frames).unwrap();
    assert_eq!(bits("p".into(), holding(&gif)).unwrap(), ["1010", "0101"]);
    assert_eq!(read_patterns(&["p".into()], &holding(&gif)).unwrap().1.labels, ["p:1", "p:2"]);
}

#[test]
fn the_polarity_between_images_and_arrays_is_settled_or_asked() {
    let image = encoded(drawn(2, |x, y| x + y == 0), ImageFormat::Png);
    let cue_for = |levels: &[u8], polarity| {
        let array = npy("|u1", false, &format!("({}, 2, 2)", levels.len() / 4), levels);
        let model = stored("p".into(), &Options { threshold: Some(127.0), ..holding(array) });
        let reader = Reader::default().with_bytes("cue", &image).with_polarity(polarity);
        let cues = read_cues(&["cue".into()], &model.layer(None).unwrap(), &reader)?;
        Ok(String::from(cues[0].1.spins().state().clone()))
    };
    assert_eq!(cue_for(&[255, 0, 0, 0], None).unwrap(), "1000");
    assert_eq!(cue_for(&[0, 255, 255, 255], None).unwrap(), "0111");
    let both = [255, 0, 0, 0, 0, 255, 255, 255];
    assert_asks(cue_for(&both, None), Remedy::Polarity);
    assert_eq!(cue_for(&both, Some(Polarity::Inverse)).unwrap(), "0111");

    // Between images, an inverted cue is meant to be one.
    let model = stored("p".into(), &holding(encoded(drawn(2, |x, y| x + y > 0), ImageFormat::Png)));
    let cues =
        read_cues(&["p".into()], &model.layer(None).unwrap(), &holding(&image).reader).unwrap();
    assert_eq!(String::from(cues[0].1.spins().state().clone()), "1000");
}

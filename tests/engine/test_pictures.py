import io
import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageOps

from engine import pictures
from engine.pictures import PictureError

pillow_heif.register_heif_opener()
FORMATS = {"JPEG": "jpeg", "PNG": "png", "TIFF": "tiff", "WEBP": "webp", "BMP": "bmp", "HEIF": "heic"}


def scene():
    """RGB, unlike itself under every turn and flip."""
    pixels = np.full((64, 96, 3), (30, 110, 60), np.uint8)
    pixels[:32, :32] = (230, 230, 230)
    pixels[32:, :16] = (200, 30, 30)
    return Image.fromarray(pixels)


def saved(image, form, **options):
    out = io.BytesIO()
    image.save(out, form, **options)
    return out.getvalue()


def assert_shows(picture, image):
    expected = np.asarray(image.convert("RGB"))[..., ::-1]
    assert (picture.dtype, picture.shape) == (np.uint8, expected.shape)
    assert np.abs(picture.astype(int) - expected).mean() < 4


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_reads_alike(form):
    data = saved(scene(), form)
    assert_shows(pictures.decode(data), scene())
    assert pictures.inspect(data) == pictures.PictureInfo(f"image/{FORMATS[form]}", 96, 64)


@pytest.mark.parametrize(
    ("form", "mode"),
    [("JPEG", "L"), ("JPEG", "CMYK"), ("TIFF", "CMYK"), ("PNG", "P"), ("BMP", "P"), ("PNG", "RGBA"), ("PNG", "LA")],
)
def test_every_colour_form_reads_alike(form, mode):
    image = scene().quantize() if mode == "P" else scene().convert(mode)
    assert_shows(pictures.decode(saved(image, form)), image)


@pytest.mark.parametrize("form", ["PNG", "TIFF"])
@pytest.mark.parametrize("gain", [257, 16], ids=["16 bits", "12 of 16 bits"])
def test_deep_grey_is_scaled_for_readers_and_raw_for_depth(form, gain):
    grey = scene().convert("L")
    values = np.asarray(grey).astype(np.uint16) * gain
    data = saved(Image.fromarray(values), form)
    assert_shows(pictures.decode(data), grey)
    assert np.array_equal(pictures.decode_depth(data), values)


@pytest.mark.parametrize("suffix", [".png", ".tiff"])
def test_deep_colour_reads_alike(suffix):
    data = cv2.imencode(suffix, np.asarray(scene())[..., ::-1].astype(np.uint16) * 257)[1].tobytes()
    assert_shows(pictures.decode(data), scene())
    assert pictures.decode_depth(data) is None


def test_what_is_transparent_is_not_read():
    hidden = scene().convert("RGBA")
    hidden.putalpha(0)
    assert np.ptp(pictures.decode(saved(hidden, "PNG"))) == 0


@pytest.mark.parametrize("form", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_it_turns_by_exif(form, orientation):
    image = scene()
    exif = image.getexif()
    exif[0x0112] = orientation
    upright = ImageOps.exif_transpose(image)
    data = saved(scene(), form, exif=exif.tobytes())
    assert_shows(pictures.decode(data), upright)
    info = pictures.inspect(data)
    assert (info.width, info.height) == upright.size


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("read", [pictures.inspect, pictures.decode])
@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("kept", [0.1, 0.5, 0.9])
def test_a_picture_cut_short_is_refused(read, form, kept):
    data = saved(Image.fromarray(np.random.default_rng(0).integers(0, 255, (64, 96, 3), np.uint8)), form)
    with pytest.raises(PictureError, match="cut short"):
        read(data[: int(len(data) * kept)])


def test_a_thumbnail_does_not_pass_for_the_end_of_a_jpeg():
    data = saved(scene(), "JPEG", comment=saved(scene(), "JPEG"))
    with pytest.raises(PictureError, match="cut short"):
        pictures.inspect(data[:-60])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("form", FORMATS)
def test_damaged_bytes_give_a_picture_or_a_picture_error(form):
    rng = np.random.default_rng(0)
    whole = np.frombuffer(saved(scene(), form), np.uint8)
    for _ in range(25):
        data = whole.copy()
        data[rng.integers(0, min(len(data), 400), 2)] = rng.integers(0, 4, 2)
        try:
            picture = pictures.decode(data.tobytes())
        except PictureError:
            continue
        assert picture.shape[2] == 3


def test_too_many_pixels_are_refused_from_the_header():
    data = saved(scene(), "PNG")
    header = b"IHDR" + struct.pack(">II", 12_000, 10_001) + data[24:29]
    with pytest.raises(PictureError, match="120 megapixels"):
        pictures.inspect(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


@pytest.mark.parametrize(("data", "cause"), [(b"", "empty"), (b"%PDF-1.7 ...", "not a picture")])
def test_other_files_are_refused(data, cause):
    with pytest.raises(PictureError, match=cause):
        pictures.inspect(data)


def test_too_many_bytes_are_refused():
    with pytest.raises(PictureError, match="50 MB"):
        pictures.inspect(bytes(pictures.MAX_BYTES + 1))


def test_shrink_keeps_the_shape_and_never_enlarges():
    picture = pictures.decode(saved(scene(), "PNG"))
    assert_shows(pictures.shrink(picture, 18), scene().resize((18, 12), Image.Resampling.BOX))
    assert pictures.shrink(picture, 200) is picture

"""Generated videos with known answers."""

import av
import cv2
import numpy as np

HEIGHT, WIDTH = 72, 128
LOSSLESS = ("ffv1", "png", "rawvideo")


def write(path, frames, codec="ffv1", rotation=0, sound_seconds=0, ticks=None, **settings):
    """Grey or RGB frames as a file. `ticks` are their stamps, in 25ths of a second."""
    options = {"movflags": "faststart"} if path.suffix in (".mp4", ".mov") else {}
    settings = {name: str(value) for name, value in (settings or {"qmax": 3}).items()}
    layout, lossless = ("gray", "gray") if frames.ndim == 3 else ("rgb24", "bgr0")
    with av.open(path, "w", options=options) as container:
        stream = container.add_stream(codec, rate=25, options=settings)
        stream.codec_context.height, stream.codec_context.width = frames.shape[1:3]
        stream.codec_context.pix_fmt = lossless if codec in LOSSLESS else "yuv420p"
        if rotation:
            stream.set_display_rotation(rotation)
        if sound_seconds:
            sound = container.add_stream("aac", rate=8000, layout="mono")
            samples = np.zeros((1, 8000 * sound_seconds), np.float32)
            silence = av.AudioFrame.from_ndarray(samples, "fltp", "mono")
            silence.sample_rate, silence.pts = 8000, 0
            container.mux([*sound.encode(silence), *sound.encode()])
        for index, image in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), layout)
            frame.pts = index if ticks is None else int(ticks[index])
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def moving_stripes(length, height=48, width=64):
    t, y, x = np.ogrid[:length, :height, :width]
    return (128 + 100 * np.sin(x * np.cos(t / 9) / 3 + y * np.sin(t / 9) / 3)).astype(np.uint8)


def room(grain=2.0, width=WIDTH):
    """A mottled wall, with a spread of 15 grey levels."""
    noise = cv2.GaussianBlur(np.random.default_rng(0).normal(size=(HEIGHT, width)), (0, 0), grain)
    return (160 + 15 * noise / noise.std()).astype(np.uint8)


def figure(action, step, x, facing=1):
    """Where a stick figure is, `step` frames into an action that it starts at `x`."""
    image = np.zeros((HEIGHT, WIDTH), np.uint8)
    if action != "absent":
        swing = np.sin(step / 2)
        hand = (12, 30 + 11 * swing) if action == "wave" else (4, 44)
        stride = 10 * swing if action == "walk" else 3
        x += facing * step * (action == "walk")
        for limb in [(0, 22, 0, 46), (0, 30, *hand), (0, 46, stride, 62), (0, 46, -stride, 62)]:
            ends = [(x + facing * round(across), round(y)) for across, y in (limb[:2], limb[2:])]
            cv2.line(image, *ends, 1, 4)
    return image > 0


def film(script, length=50, wall=None):
    """The frames, and each one's action, of a list of (action, x, facing)."""
    shapes = np.array([figure(a, step, *pose) for a, *pose in script for step in range(length)])
    frames = np.where(shapes, np.uint8(40), room() if wall is None else wall)
    actions = np.unique([action for action, *_ in script], return_inverse=True)[1]
    return frames, actions.repeat(length)


def with_sensor_noise(frames, spread=3):
    noise = np.random.default_rng(1).normal(0, spread, frames.shape)
    return (frames + noise).clip(0, 255).astype(np.uint8)

"""The colour of each state, the same in every picture."""

import numpy as np

# Okabe and Ito's seven; then, each time, the colour furthest in CIELAB from those before it, as
# seen with normal vision and with each of the three kinds of colour blindness.
COLOURS = [
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#662200"),
    *("#553355", "#aadd88", "#003388", "#aa5533", "#00eebb", "#774444", "#88aa66", "#ddccee"),
    *("#8899ff", "#bbbb55", "#775588", "#770022", "#554488", "#aa6655", "#ff8899", "#661166"),
]
_RGB = np.array([list(bytes.fromhex(colour[1:])) for colour in COLOURS], np.uint8)


def state_rgb(states: int | np.ndarray) -> np.ndarray:
    """Red, green and blue (..., 3) from 0 to 255."""
    return _RGB[states % len(_RGB)]


def state_colour(states: int | np.ndarray) -> np.ndarray:
    """Red, green and blue (..., 3) from 0 to 1, as Matplotlib takes them."""
    return state_rgb(states) / 255


def ink_on(state: int) -> str:
    """The colour of text that can be read on the state's own."""
    return "#000000" if state_colour(state) ** 2.2 @ [0.21, 0.72, 0.07] > 0.18 else "#ffffff"

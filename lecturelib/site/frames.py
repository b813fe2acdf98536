"""Prerender an explorer's frames.

A frame holds only the moving artists, which the page paints over one background. Adjacent frames
differ little, so a frame takes about a kilobyte in a compressed bundle.
"""

import gzip
import json
from collections.abc import Callable, Iterator, Sequence
from itertools import batched, chain
from pathlib import Path
from typing import Any

from ..drawing.explorer import Explorer
from ..drawing.style import PIXEL_RATIO
from ..drawing.widget import Frame, encode_png
from .frame_sampling import Block, FrameSampler, Settings

MAX_BYTES_PER_EXPLORER = 2_500_000
FRAMES_PER_BUNDLE = 25


def write_frames(
    create_explorer: Callable[[], Explorer], output_directory: Path, max_frame_count: int
) -> None:
    """Write scene.json, background.png and the bundles 0.frames, 1.frames, ..."""
    explorer = create_explorer()
    output_directory.mkdir(parents=True)
    background = explorer.render_over_background()
    (output_directory / "background.png").write_bytes(encode_png(background))

    sampler = FrameSampler(explorer)
    blocks = _select_blocks(sampler, max_frame_count)
    frame_indexes: list[list[int]] = []
    frames = _render_frames(sampler, blocks, frame_indexes)
    for bundle_index, bundle in enumerate(batched(frames, FRAMES_PER_BUNDLE, strict=False)):
        (output_directory / f"{bundle_index}.frames").write_bytes(_compress_frames(bundle))

    scene = sampler.restrict_explorer(blocks).serialize_inputs() | {
        "width": background.width // PIXEL_RATIO,
        "height": background.height // PIXEL_RATIO,
        "framesPerBundle": FRAMES_PER_BUNDLE,
        "blocks": [
            {"axes": list(block.items()), "frames": indexes}
            for block, indexes in zip(blocks, frame_indexes)
        ],
    }
    text = json.dumps(scene, separators=(",", ":"), default=lambda scalar: scalar.item())
    (output_directory / "scene.json").write_text(text, encoding="utf-8")


def _render_frames(
    sampler: FrameSampler, blocks: list[Block], frame_indexes: list[list[int]]
) -> Iterator[Frame]:
    """Yield each distinct frame. Append each block's index per setting to `frame_indexes`."""
    controls = sampler.restrict_explorer(blocks).controls
    index_by_key: dict[tuple[Any, ...], int] = {}
    for block in blocks:
        frame_indexes.append([])
        for key, settings in sampler.iterate_settings(block):
            if key not in index_by_key:
                index_by_key[key] = len(index_by_key)
                yield _render_frame(sampler, settings, controls)
            frame_indexes[-1].append(index_by_key[key])


def _select_blocks(sampler: FrameSampler, max_frame_count: int) -> list[Block]:
    """Return the blocks for `max_frame_count` frames, or fewer if those would be too large."""
    blocks = sampler.sample_blocks(max_frame_count)
    frame_count = sampler.count_frames(blocks)
    # Frames are compressed with their neighbors, so measure a bundle from the middle.
    controls = sampler.restrict_explorer(blocks).controls
    distinct_settings = list(dict(chain(*map(sampler.iterate_settings, blocks))).values())
    bundle = [
        _render_frame(sampler, settings, controls)
        for settings in distinct_settings[frame_count // 2 :][:FRAMES_PER_BUNDLE]
    ]
    budget = MAX_BYTES_PER_EXPLORER * len(bundle) // len(_compress_frames(bundle))
    return blocks if frame_count <= budget else sampler.sample_blocks(budget)


def _render_frame(sampler: FrameSampler, settings: Settings, controls: dict[str, Any]) -> Frame:
    frame = sampler.explorer.compute_frame(sampler.to_explorer_settings(settings), controls)
    return frame | {"disabled": sampler.get_disabled_controls(settings)}


def _compress_frames(frames: Sequence[Frame]) -> bytes:
    return gzip.compress(json.dumps(frames, separators=(",", ":")).encode(), 6, mtime=0)

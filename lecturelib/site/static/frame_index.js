// Maps an explorer's settings to its prerendered frames. frame_sampling.py describes the blocks.

import { findIndexOfMin, isEqual } from "./view.js";

// A distance is a fraction of a control's range.
const MAX_SNAP_DISTANCE = 0.26; // a point snaps this far rather than change another control
const DROPPED_POINT_DISTANCE = 0.12; // the cost of keeping only the latest added point

/** Returns a function that measures the distance between two values of the control. */
function createMetric({ kind, values, grids }) {
  if (kind === "menu") return (a, b) => Number(a !== b);
  if (kind === "slider") return (a, b) => Math.abs(values.indexOf(a) - values.indexOf(b)) / values.length;
  const ranges = grids.map((grid) => grid.values.at(-1) - grid.values[0] || 1);
  const measurePoints = (a, b) => Math.hypot((a[0] - b[0]) / ranges[0], (a[1] - b[1]) / ranges[1]);
  if (kind === "point") return measurePoints;
  return (a, b) => {
    const sharedCount = Math.min(a.length, b.length);
    if (!sharedCount) return Number(a.length !== b.length);
    const distances = a.slice(-sharedCount).map((point, i) => measurePoints(point, b.at(i - sharedCount)));
    return Math.max(...distances) + DROPPED_POINT_DISTANCE * Math.abs(a.length - b.length);
  };
}

export function createFrameIndex({ controls, blocks }) {
  const defaults = Object.fromEntries(controls.map(({ name, value }) => [name, value]));
  const metrics = Object.fromEntries(controls.map((control) => [control.name, createMetric(control)]));

  /** Returns the settings in `block` that are nearest to `settings`, and their frame's index. */
  function snapToBlock({ axes, frames }, settings) {
    const snapped = { ...defaults };
    let offset = 0;
    for (const [name, values] of axes) {
      const index = findIndexOfMin(values, (value) => metrics[name](value, settings[name]));
      snapped[name] = values[index];
      offset = offset * values.length + index;
    }
    return { snapped, frameIndex: frames[offset] };
  }

  /** Returns the nearest settings that have a frame. Other controls change only as a last resort. */
  function snap(settings, changes) {
    const candidates = blocks.map((block) => snapToBlock(block, settings).snapped);
    function getCost(candidate, blockIndex) {
      let cost = 0;
      for (const { name, grids } of controls) {
        const distance = metrics[name](candidate[name], settings[name]);
        if (!distance) continue;
        const isVariable = blocks[blockIndex].axes.some(([axisName]) => axisName === name);
        if (!(name in changes)) cost += 10 * (1 + distance);
        else if (!isVariable || (grids && distance > MAX_SNAP_DISTANCE)) cost += 1e6 * (1 + distance);
        else cost += distance;
      }
      return cost;
    }
    return candidates[findIndexOfMin(candidates, getCost)];
  }

  /** `settings` must be a result of `snap`, or the defaults. */
  function getFrameIndex(settings) {
    const matches = blocks.map((block) => snapToBlock(block, settings));
    return matches.find(({ snapped }) => isEqual(snapped, settings)).frameIndex;
  }
  return { defaults, snap, getFrameIndex };
}

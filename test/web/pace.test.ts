import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { Pace } from '../../web/run/pace.ts';

describe('the pace of a live page', () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());

  it('draws at once, and asks for more only after its rest', async () => {
    const happened = [];
    const pace = new Pace(() => happened.push('drawn'));
    pace.changed(() => happened.push('rested'));
    pace.changed();
    await vi.advanceTimersByTimeAsync(5);
    expect(happened).toEqual(['drawn']);
    vi.runAllTimers();
    expect(happened).toEqual(['drawn', 'rested']);
    pace.changed();
    await vi.advanceTimersByTimeAsync(1);
    expect(happened).toEqual(['drawn', 'rested', 'drawn']);
  });

  it('still rests, and asks for more, while every drawing brings another change', async () => {
    const times = [];
    const rested = vi.fn();
    const pace = new Pace(() => {
      times.push(performance.now());
      pace.changed();
    });
    pace.changed(rested);
    await vi.advanceTimersByTimeAsync(50);
    expect(times.map((time) => time - times[0])).toEqual([0, 20, 40]);
    expect(rested).toHaveBeenCalledOnce();
  });

  it('goes on after a drawing that throws', async () => {
    const draw = vi.fn();
    const rested = vi.fn();
    const pace = new Pace(draw);
    pace.changed();
    await vi.advanceTimersByTimeAsync(1);
    draw.mockImplementationOnce(() => {
      throw new Error('Not drawn');
    });
    pace.changed(rested);
    expect(() => vi.runAllTimers()).toThrow('Not drawn');
    pace.changed();
    await vi.runAllTimersAsync();
    expect(draw).toHaveBeenCalledTimes(3);
    expect(rested).toHaveBeenCalledOnce();
  });
});

import { type ComponentProps, type ReactNode, useLayoutEffect, useRef } from 'react';
import { type Theme, useTheme } from '../app/theme.ts';

/** Gives the colour of a design token, such as `red-mark`. */
export type Palette = (token: string) => string;

interface CanvasProps extends ComponentProps<'canvas'> {
  width: number;
  height: number;
  /** Called on every render, in CSS pixels. */
  draw(context: CanvasRenderingContext2D, colour: Palette): void;
}

const resolved: Record<Theme, Map<string, string>> = { light: new Map(), dark: new Map() };

export function Canvas({ width, height, draw, ...rest }: CanvasProps): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const theme = useTheme((current) => current.theme);
  useLayoutEffect(() => {
    const element = canvas.current!;
    const context = element.getContext('2d')!;
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, height);
    draw(context, (token) => {
      // A canvas knows no CSS variables, so the element's own style resolves them.
      if (!resolved[theme].has(token)) {
        element.style.color = `var(--${token})`;
        resolved[theme].set(token, getComputedStyle(element).color);
      }
      return resolved[theme].get(token)!;
    });
  });
  return (
    <canvas
      ref={canvas}
      width={Math.round(width * devicePixelRatio)}
      height={Math.round(height * devicePixelRatio)}
      style={{ width, height, display: 'block' }}
      {...rest}
    />
  );
}

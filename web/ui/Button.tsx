import './controls.css';
import type { LucideIcon } from 'lucide-react';
import { type ComponentProps, type MouseEvent, type ReactNode, useMemo } from 'react';
import { Link } from 'react-router';

interface Look {
  kind?: 'plain' | 'primary' | 'danger' | 'quiet';
  Icon?: LucideIcon;
  large?: boolean;
}

interface ButtonProps extends Look, ComponentProps<'button'> {
  /** The name and tooltip of a button that has no words of its own. */
  label?: string;
}

export function Button({ kind = 'plain', Icon, large, label, children, ...rest }: ButtonProps): ReactNode {
  // An icon costs more than the rest of a button, and a live run draws its buttons many times a second.
  const icon = useMemo(() => Icon && <Icon />, [Icon]);
  return (
    <button
      type="button"
      className="button"
      data-kind={kind}
      data-large={large}
      data-square={children === undefined || undefined}
      aria-label={label}
      title={label}
      {...rest}
    >
      {icon}
      {children}
    </button>
  );
}

export function LinkButton({
  kind = 'plain',
  Icon,
  to,
  children,
}: Look & { to: string; children: ReactNode }): ReactNode {
  return (
    <Link to={to} className="button" data-kind={kind}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}

interface ChipProps {
  pressed: boolean;
  onChange(pressed: boolean, event: MouseEvent): void;
  children: ReactNode;
}

/** A small switch, as for a filter or a tag. */
export function Chip({ pressed, onChange, children }: ChipProps): ReactNode {
  return (
    <button type="button" className="button chip" aria-pressed={pressed} onClick={(event) => onChange(!pressed, event)}>
      {children}
    </button>
  );
}

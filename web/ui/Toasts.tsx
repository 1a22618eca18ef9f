import './overlays.css';
import { CircleAlert, Info, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { Button } from './Button.tsx';
import { helpOf } from './Notice.tsx';

interface Toast {
  id: number;
  message: string;
  help?: string;
  failed?: boolean;
}

const SHOWN_MS = 10_000;
const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));
let lastId = 0;

export function showToast(toast: Omit<Toast, 'id'>): void {
  const id = ++lastId;
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter(({ message }) => message !== toast.message), { id, ...toast }],
  }));
  setTimeout(() => dismiss(id), SHOWN_MS);
}

export function showError(error: Error): void {
  showToast({ message: error.message, help: helpOf(error), failed: true });
}

function dismiss(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));
}

export function Toasts(): ReactNode {
  const { toasts } = useToasts();
  return (
    <div className="toasts" role="status">
      {toasts.map(({ id, message, help, failed }) => (
        <div key={id} className="toast" data-tone={failed ? 'red' : 'accent'}>
          {failed ? <CircleAlert /> : <Info />}
          <p>
            {message} {help && <span className="faint">{help}</span>}
          </p>
          <Button kind="quiet" Icon={X} label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}

import './session.css';
import { type ReactNode, useState } from 'react';
import { request } from '../api/request.ts';
import { useTitle } from '../app/title.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { ErrorNotice } from '../ui/Notice.tsx';
import { enter } from './session.ts';

export function SignInPage(): ReactNode {
  const [token, setToken] = useState('');
  const [error, setError] = useState<Error>();
  useTitle('Sign in');

  function submit(): void {
    // People paste the whole link as often as the token in it.
    const pasted = token.trim();
    const given = URL.parse(pasted)?.searchParams.get('token') ?? pasted;
    request('POST /session', { body: { token: given } }).then(enter, setError);
  }

  return (
    <main className="sign-in">
      <form className="card stack" action={submit}>
        <img src="/icon.svg" alt="" width={40} height={40} />
        <h1>Sign in to Playhead</h1>
        <p className="faint">
          Open the link that <code>playhead serve</code> printed when it started, or paste its token here.
        </p>
        <Field label="Token">
          <input
            type="password"
            autoComplete="current-password"
            autoFocus
            required
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        </Field>
        {error && <ErrorNotice error={error} />}
        <Button type="submit" kind="primary" large>
          Sign in
        </Button>
      </form>
    </main>
  );
}

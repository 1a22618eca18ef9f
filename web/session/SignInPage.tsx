import './session.css';
import { type FormEvent, type ReactNode, useState } from 'react';
import { request } from '../api/request.ts';
import { useTitle } from '../app/title.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { readForm } from '../ui/FormDialog.tsx';
import { ErrorNotice } from '../ui/Notice.tsx';
import { enter } from './session.ts';

export function SignInPage(): ReactNode {
  const [byToken, setByToken] = useState(false);
  const [error, setError] = useState<Error>();
  useTitle('Sign in');

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const field = readForm(event.currentTarget);
    // People paste the whole link as often as the token in it.
    const pasted = field('token').trim();
    const token = URL.parse(pasted)?.searchParams.get('token') ?? pasted;
    const body = byToken ? { token } : { name: field('name'), password: field('password') };
    request('POST /session', { body }).then(enter, setError);
  }

  function switchWay(): void {
    setByToken(!byToken);
    setError(undefined);
  }

  return (
    <main className="sign-in">
      <form className="card stack" onSubmit={submit}>
        <img src="/icon.svg" alt="" width={40} height={40} />
        <h1>Sign in to Playhead</h1>
        <p className="faint">
          {byToken ? 'Paste the token in' : 'Without an account, open'} the link that <code>playhead serve</code>{' '}
          printed when it started.
        </p>
        {byToken && (
          <Field label="Token">
            <input name="token" type="password" autoComplete="off" autoFocus required />
          </Field>
        )}
        {!byToken && (
          <>
            <Field label="Name">
              <input name="name" autoComplete="username" autoCapitalize="none" spellCheck={false} autoFocus required />
            </Field>
            <Field label="Password">
              <input name="password" type="password" autoComplete="current-password" required />
            </Field>
          </>
        )}
        {error && <ErrorNotice error={error} />}
        <Button type="submit" kind="primary" large>
          Sign in
        </Button>
        <Button kind="quiet" onClick={switchWay}>
          {byToken ? 'Use a name and password' : "Use the server's token"}
        </Button>
      </form>
    </main>
  );
}

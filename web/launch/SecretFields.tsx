import type { ReactNode } from 'react';
import type { SecretName, Secrets } from '../../shared/api.ts';
import { Field } from '../ui/Field.tsx';

const LABELS: Record<SecretName, string> = {
  vaultPassword: 'Vault password',
  connectionPassword: 'SSH password',
  becomePassword: 'Become password',
};

interface SecretFieldsProps {
  names: SecretName[];
  secrets: Secrets;
  onChange(secrets: Secrets): void;
  required?: boolean;
}

export function SecretFields({ names, secrets, onChange, required }: SecretFieldsProps): ReactNode {
  return names.map((name) => (
    <Field key={name} label={LABELS[name]}>
      <input
        type="password"
        autoComplete="new-password"
        required={required}
        value={secrets[name] ?? ''}
        onChange={(event) => onChange({ ...secrets, [name]: event.target.value || undefined })}
      />
    </Field>
  ));
}

import { Bell, Check, CircleUser, Keyboard, LogOut, Monitor, Moon, Settings, Sun } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link, useLocation, useNavigate } from 'react-router';
import { askToNotify, canAskToNotify } from '../gates/notifications.ts';
import { allows, signOut, useSession } from '../session/session.ts';
import { Button } from '../ui/Button.tsx';
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '../ui/Menu.tsx';
import { showError } from '../ui/Toasts.tsx';
import { useKeys } from '../ui/useKeys.ts';
import { ProjectSwitcher } from './ProjectSwitcher.tsx';
import { PAGES } from './pages.tsx';
import { Shortcuts } from './Shortcuts.tsx';
import { chooseTheme, useTheme } from './theme.ts';

const THEMES = [
  { choice: 'light', label: 'Light', Icon: Sun },
  { choice: 'dark', label: 'Dark', Icon: Moon },
  { choice: 'system', label: 'As the system', Icon: Monitor },
] as const;

export function TopBar(): ReactNode {
  const state = useSession();
  const { session, project } = state;
  const navigate = useNavigate();
  const { choice: chosen, theme } = useTheme();
  const { pathname } = useLocation();
  const [helping, setHelping] = useState(false);
  useKeys({ '?': () => setHelping(true) });

  return (
    <header className="top-bar">
      <a className="skip-link" href="#content">
        Skip to the content
      </a>
      <Link to="/" className="brand" aria-label="Playhead">
        <img src="/icon.svg" alt="" width={22} height={22} />
        <span className="wide-only">Playhead</span>
      </Link>
      <ProjectSwitcher />
      <nav aria-label="Pages">
        {PAGES.map(({ path, navigation, role }) => {
          if (!navigation || !allows(state, role)) return null;
          const current = pathname === path || navigation.also?.some((start) => pathname.startsWith(start));
          return (
            <Link key={path} to={path} aria-current={current ? 'page' : undefined}>
              <navigation.Icon className="wide-only" />
              {navigation.label}
            </Link>
          );
        })}
      </nav>
      <Menu trigger={<Button kind="quiet" Icon={theme === 'dark' ? Moon : Sun} label="Theme" />}>
        {THEMES.map(({ choice, label, Icon }) => (
          <MenuItem key={choice} Icon={Icon} onSelect={() => chooseTheme(choice)}>
            {label}
            {choice === chosen && <Check className="pushed" aria-label="chosen" />}
          </MenuItem>
        ))}
      </Menu>
      <Menu
        trigger={
          <Button kind="quiet" Icon={CircleUser} label={`Account: ${session?.name}`}>
            <span className="wide-only">{session?.name}</span>
          </Button>
        }
      >
        <MenuLabel>
          {session?.name} · {session?.roles[project] ?? 'no role'} · Playhead {session?.version}
        </MenuLabel>
        <MenuItem Icon={Settings} onSelect={() => void navigate('/settings')}>
          Settings
        </MenuItem>
        {canAskToNotify() && (
          <MenuItem Icon={Bell} onSelect={() => void askToNotify()}>
            Notify me when a run waits
          </MenuItem>
        )}
        <MenuItem Icon={Keyboard} onSelect={() => setHelping(true)}>
          Keyboard shortcuts
        </MenuItem>
        <MenuSeparator />
        <MenuItem Icon={LogOut} onSelect={() => void signOut().catch(showError)}>
          Sign out
        </MenuItem>
      </Menu>
      {helping && <Shortcuts close={() => setHelping(false)} />}
    </header>
  );
}

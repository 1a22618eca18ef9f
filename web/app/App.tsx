import './app.css';
import { Compass, Lock, WifiOff } from 'lucide-react';
import { type ReactNode, Suspense, useLayoutEffect } from 'react';
import { Link, Navigate, Route, Router, Routes, useLocation } from 'react-router';
import { useConnection } from '../api/socket.ts';
import { WaitingElsewhere } from '../gates/WaitingElsewhere.tsx';
import { isSignInAddress, SignInPage } from '../session/SignInPage.tsx';
import { allows, useNamesProjects, useSession, useSignIn } from '../session/session.ts';
import { DialogProject } from '../ui/Dialog.tsx';
import { Empty, Failed, Loading } from '../ui/States.tsx';
import { Toasts } from '../ui/Toasts.tsx';
import { addressIn, browserNavigator, completeAddress, useAddressBar } from './address.ts';
import { CrashBoundary } from './CrashBoundary.tsx';
import { ProjectLink } from './ProjectLink.tsx';
import { PAGES } from './pages.tsx';
import { TopBar } from './TopBar.tsx';

export function App(): ReactNode {
  const { session, signedOut } = useSession();
  const { error, refetch } = useSignIn();
  const signingIn = useAddressBar(({ address }) => isSignInAddress(address));
  if (signedOut || (session && signingIn)) return <SignInPage />;
  if (!session) return <main>{error ? <Failed error={error} retry={() => void refetch()} /> : <Loading />}</main>;
  return <InProject projects={Object.keys(session.roles)} />;
}

/** The project is the router's base, so that every link within it is written without. */
function InProject({ projects }: { projects: string[] }): ReactNode {
  const { address, project } = useAddressBar();
  useLayoutEffect(() => {
    if (project === undefined) completeAddress(projects);
  }, [project, projects]);
  if (project === undefined) return null;
  return (
    // A transition would wait for a pause in the events of a busy run before it showed a click's effect.
    <Router basename={`/p/${project}`} location={address} navigator={browserNavigator} useTransitions={false}>
      <Shell projects={projects} />
    </Router>
  );
}

function Shell({ projects }: { projects: string[] }): ReactNode {
  const state = useSession();
  const stale = useConnection((connection) => connection.stale);
  const { pathname } = useLocation();
  const { project } = state;
  const named = useNamesProjects();
  // A run says itself which project it is of. Any other page starts afresh, so that no form outlives its project.
  const ofRun = pathname.startsWith('/runs/');
  const closed = !ofRun && projects.length > 0 && !projects.includes(project);
  return (
    <div className="shell">
      <CrashBoundary of="The navigation">
        <TopBar />
      </CrashBoundary>
      <main id="content" tabIndex={-1}>
        <div role="status">
          {stale && (
            <p className="strip" data-tone="amber">
              <WifiOff />
              <span>
                <b>Connection lost.</b> This page is stale until it reconnects. Runs go on, and nothing is missed.
              </span>
            </p>
          )}
        </div>
        <CrashBoundary of="The list of waiting runs">
          <WaitingElsewhere />
        </CrashBoundary>
        <CrashBoundary key={ofRun ? pathname : addressIn(project, pathname)} of="This page">
          <Suspense fallback={<Loading />}>
            <DialogProject value={named ? project : undefined}>
              {closed ? (
                <Closed project={project} projects={projects} />
              ) : (
                <Routes>
                  {PAGES.map(({ path, Component, role }) => (
                    <Route
                      key={path}
                      path={path}
                      element={allows(state, role) ? <Component /> : <Refused role={role} />}
                    />
                  ))}
                  <Route path="/runs" element={<Navigate to="/" replace />} />
                  <Route path="*" element={<NotFound />} />
                </Routes>
              )}
            </DialogProject>
          </Suspense>
        </CrashBoundary>
      </main>
      <CrashBoundary of="A message">
        <Toasts />
      </CrashBoundary>
    </div>
  );
}

function Refused({ role }: { role?: string }): ReactNode {
  return (
    <Empty Icon={Lock} title="This page is not open to you">
      It needs the role “{role}” in this project. An admin can give it to you.
    </Empty>
  );
}

function Closed({ project, projects }: { project: string; projects: string[] }): ReactNode {
  return (
    <Empty Icon={Lock} title={`There is no project “${project}” in which you have a role`}>
      Yours:{' '}
      {projects.map((name, index) => (
        <span key={name}>
          {index > 0 && ', '}
          <ProjectLink project={name} to="/">
            {name}
          </ProjectLink>
        </span>
      ))}
    </Empty>
  );
}

function NotFound(): ReactNode {
  return (
    <Empty Icon={Compass} title="There is no such page">
      Check the address, or go to <Link to="/">the list of runs</Link>.
    </Empty>
  );
}

import { ArrowRight, Pause } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Link, useLocation, useNavigate } from 'react-router';
import { useConnection } from '../api/socket.ts';
import { plural } from '../ui/format.ts';
import { announce } from './notifications.ts';

/** On every page: the runs that wait for a person, other than the one that is open. */
export function WaitingElsewhere(): ReactNode {
  const gates = useConnection((connection) => connection.gates);
  const { pathname } = useLocation();
  const navigate = useNavigate();
  useEffect(() => announce(gates, (run) => void navigate(`/runs/${run}`)), [gates, navigate]);

  const elsewhere = gates.filter((gate) => pathname !== `/runs/${gate.run}`);
  const [oldest] = elsewhere;
  if (!oldest) return null;
  const others = new Set(elsewhere.map((gate) => gate.run)).size - 1;
  return (
    <div className="strip" data-tone="accent">
      <Pause />
      <Link to={`/runs/${oldest.run}`} className="row">
        <span className="clip">
          <b>{oldest.playbook}</b> is waiting: {oldest.title}
        </span>
        <ArrowRight />
      </Link>
      {others > 0 && (
        <Link to="/?status=waiting" className="pushed figure">
          {plural(others, 'more run')}
        </Link>
      )}
    </div>
  );
}

// Python ends at once on TERM, which would leave a module's temporary files, and the secrets in them, on the host.

/** Cleans up as the module's own ending does. No code of the module's task runs on, since that could catch an exception. */
const ON_TERM = Buffer.from(`
def _playhead_tidy(number, _frame, pid=__import__('os').getpid()):
    import atexit, gc, os, shutil, signal, sys
    signal.signal(number, signal.SIG_DFL)
    try:
        if os.getpid() == pid:
            kind = getattr(sys.modules.get('ansible.module_utils.basic'), 'AnsibleModule', ())
            for module in [each for each in gc.get_objects() if issubclass(type(each), kind)]:
                module.do_cleanup_files()
            atexit._run_exitfuncs()
            for path in [each for each in sys.path if each.endswith('_payload.zip')]:
                if '_payload_' in os.path.basename(os.path.dirname(path)):
                    shutil.rmtree(os.path.dirname(path), True)
    finally:
        os.kill(os.getpid(), number)
__import__('signal').signal(15, _playhead_tidy)
`);

/** Gives any input that is not the script of one of Ansible's modules as it is. */
export function tidyingOnTerm(input: Buffer): Buffer {
  const at = input.lastIndexOf('\nif __name__ == ');
  if (at < 0 || !input.includes('_ansiballz_main(', at)) return input;
  return Buffer.concat([input.subarray(0, at), ON_TERM, input.subarray(at)]);
}

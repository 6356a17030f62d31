"""Restart two replicas in turn behind deploy/nginx.conf, under traffic. Needs nginx."""

import shutil
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import processes, traffic

_SITE = Path(__file__).parents[1] / "deploy" / "nginx.conf"
_ROUNDS = 3


def _configuration(folder: Path, ports: list[int]) -> Path:
    site = _SITE.read_text()
    for usual, port in enumerate(ports, 8000):
        site = site.replace(f"127.0.0.1:{usual}", f"127.0.0.1:{port}")
    scratch = "".join(
        f"{kind}_temp_path {folder}/{kind};\n"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    path = folder / "nginx.conf"
    path.write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ access_log off;\n{scratch}{site} }}"
    )
    return path


def main() -> None:
    nginx = shutil.which("nginx") or sys.exit("This needs nginx. On Debian: apt-get install nginx")
    front, *replicas = ports = [processes.free_port() for _ in range(3)]
    with TemporaryDirectory() as folder, ExitStack() as stack:

        def start(port: int) -> ExitStack:
            replica = stack.enter_context(ExitStack())
            serve = [processes.HITORMISS, "serve", "--port", port, "--drain-seconds=1"]
            replica.enter_context(processes.running(serve))
            processes.wait_until_answered(port)
            return replica

        running = {port: start(port) for port in replicas}
        configuration = _configuration(Path(folder), ports)
        stack.enter_context(processes.running([nginx, "-e", "stderr", "-c", configuration]))
        processes.wait_until_answered(front)
        with traffic.flowing(front) as outcome:
            for port in replicas * _ROUNDS:
                running[port].close()
                running[port] = start(port)
                time.sleep(2.5)  # Past fail_timeout, so that nginx trusts this replica again.
    print(f"{2 * _ROUNDS} restarts. {outcome}")
    sys.exit(bool(outcome.lost) or not outcome.answered[200])


if __name__ == "__main__":
    main()

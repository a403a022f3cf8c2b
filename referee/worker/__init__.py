"""The process in which a server's audits run. `referee.service.runtime.worker_pool` is its other end."""

import threading

from narrsim_core.errors import InputError
from narrsim_core.progress import report
from narrsim_core.store.jobs import Jobs, running


def test_two_askers_share_a_job_that_reports_progress_and_can_be_cancelled():
    jobs, reported, release = Jobs(capacity=2), threading.Event(), threading.Event()

    def work():
        report("Working", 0, 4)
        report("Working", 1, 4)
        reported.set()
        release.wait()
        report("Working", 2, 4)

    job = jobs.start("key", "Work", work)
    assert jobs.start("key", "Work", work) is job
    reported.wait()
    assert job.step.done == 1
    assert job in running()
    assert job.seconds_left > 0
    job.cancel()
    release.set()
    assert job.wait(60)
    assert job.cancelled
    assert job not in running()
    jobs.forget("key")
    again = jobs.start("key", "Work", lambda: 7)
    assert again.wait(60)
    assert again.result == 7


def test_only_our_own_messages_reach_the_page():
    def failure(error):
        def work():
            raise error

        job = Jobs(1).start("key", "Work", work)
        job.wait(60)
        return job.error

    assert failure(InputError("Add a column.")) == "Add a column."
    assert failure(KeyError("a secret")) == "Work failed (KeyError). The terminal has the details."

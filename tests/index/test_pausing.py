from product import eventually
from shop import FILES

from codewhere.index.progress import Progress


def test_a_cancelled_update_goes_on_for_a_question_and_not_for_a_listing(machine):
    project = machine.project(FILES)
    engine = machine.engine(project)
    engine.index()
    project.write({"refunds.py": "def refund(): ...\n"})
    with engine.workspace.repository(engine.root).index.writing(Progress()):  # The job must wait for this.
        job_id = engine.start_indexing().job_id
        engine.cancel(job_id)
        eventually(lambda: engine.job(job_id).status == "cancelled")
    status = engine.status()
    assert status.repositories[0].status == "outdated" and "was cancelled" in status.hint
    assert engine.search("refund").results[0].path == "refunds.py"
    assert engine.status().status == "ready"

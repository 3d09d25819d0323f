from cxrflow.tasks.progress import progress, say


def test_a_log_gets_a_few_whole_lines(capsys):
    for film in progress("Reading", range(1000), unit="films"):
        if film == 500:
            say("Halfway.")
    first, message, last, end = capsys.readouterr().err.split("\n")
    assert first == "Reading:   0% 0/1000 [00:00<?, ? films/s]"
    assert (message, end) == ("Halfway.", "")
    assert last.startswith("Reading: 100% 1000/1000 ")

"""Identifiers are found without knowing whose report it is."""

import pytest

IN_ANY_CASE = [
    ("Discussed with Dr Okonkwo.", "Discussed with Dr [NAME]."),
    ("Discussed with Ngozi Okonkwo at 10:15.", "Discussed with [NAME] at 10:15."),
    ("Szymanski agrees.", "[NAME] agrees."),
    ("Reported by Siobhán O'Halloran-Müller", "Reported by [NAME]"),
    ("Reported by J.-P. van den Berg", "Reported by [NAME]"),
    ("Radiographer: Nguyễn Thị Hà", "Radiographer: [NAME]"),
    ("Read by Ольга Захарова.", "Read by [NAME]."),
    ("Referrer: Lindqvist, Tobias", "Referrer: [NAME]"),
    ("Dr Long was informed.", "Dr [NAME] was informed."),
    ("Dr Small saw a small effusion.", "Dr [NAME] saw a small effusion."),
    ("Signed: Rose Hill, MD", "Signed: [NAME], MD"),
    ("Mark T. Long, FRCR", "[NAME], FRCR"),
    ("Checked by B. Case.", "Checked by [NAME]."),
    ("Attended with her daughter Grace.", "Attended with her daughter [NAME]."),
    ("Dr Hickman placed a Hickman line.", "Dr [NAME] placed a Hickman line."),
    ("Okafor's disease has progressed.", "[NAME]'s disease has progressed."),
    ("Compared with 14th March 2019.", "Compared with [DATE]."),
    ("Biopsy on the first of June, two thousand and nine.", "Biopsy on the [DATE]."),
    ("Signed 24 Jul 2001 G. Okafor", "Signed [DATE] [NAME]"),
    ("NHS number 943 476 5919", "NHS number [ID]"),
    ("Ring me on 07700-900-456.", "Ring me on [PHONE]."),
    ("Call 0044 20 7946 0958.", "Call [PHONE]."),
    ("Mail a.okafor@example.org today.", "Mail [EMAIL] today."),
    ("A 93-year-old woman.", "A [AGE]-year-old woman."),
    ("Lives at 12 Mill Road, Leeds LS6 1AB.", "Lives at [ADDRESS] [POSTCODE]."),
    ("Found outside 63 Mill Close.", "Found outside [ADDRESS]."),
    ("Send to 690 Oak Union Suite 625, Dayton, OH 45402.", "Send to [ADDRESS] [POSTCODE]."),
    ("Seen at Thornbury Vale Infirmary today.", "Seen at [INSTITUTION] today."),
    ("Films from St Mary's Hospital.", "Films from [INSTITUTION]."),
    ("CT from Miller Radiology Associates.", "CT from [INSTITUTION]."),
    ("Transfer from Bath Health Centre.", "Transfer from [INSTITUTION]."),
    ("Drs Okafor, Stone and Lindqvist agree.", "Drs [NAME] and [NAME] agree."),
    ("Brown and I saw it.", "[NAME] and I saw it."),
    ("The film is Anneke Koch's.", "The film is [NAME]'s."),
    ("Szymanski lead nurse", "[NAME] lead nurse"),
    ("Lives at 4 Mill Road, Dubbo NSW 2830.", "Lives at [ADDRESS] [POSTCODE]."),
    ("Send to Plot 3, Sector 12.", "Send to [ADDRESS]."),
]
BY_THEIR_CAPITALS = [
    ("Seen by Young and White last week.", "Seen by [NAME] and [NAME] last week."),
    ("Seen with Rose today.", "Seen with [NAME] today."),
    ("She has a twin, Frank, who is well.", "She has a twin, [NAME], who is well."),
    ("We will recall Donna in six weeks.", "We will recall [NAME] in six weeks."),
    ("Anca Bakke, FRCR", "[NAME], FRCR"),
    ("Told R. Colić of it.", "Told [NAME] of it."),
    ("Inpatient on Nightingale Ward.", "Inpatient on [INSTITUTION]."),
    ("Going back to The Willows.", "Going back to The [NAME]."),
    ("Uplands Radiology reported it.", "[INSTITUTION] reported it."),
    ("Apex Imaging, 12 Mill Road", "[INSTITUTION], [ADDRESS]"),
    ("No effusion.DrOkafor", "No effusion.[NAME]"),
    ("Told Oka\u200bfor.", "Told [NAME]."),
]


@pytest.mark.parametrize(("text", "expected"), IN_ANY_CASE)
def test_an_identifier_becomes_its_placeholder(scrubber, case, text, expected):
    assert scrubber.scrub(case(text)).lower() == expected.lower()


@pytest.mark.parametrize(("text", "expected"), BY_THEIR_CAPITALS)
def test_capitals_mark_a_name(scrubber, text, expected):
    assert scrubber.scrub(text) == expected


def test_lines_and_findings_stay_where_they_were(scrubber):
    text = "Patient: OKONKWO, Marisol  MRN 0012345678\r\nFINDINGS: Small effusion.\r\n\r\nTobias Lindqvist\r\n"
    assert scrubber.scrub(text) == "Patient: [NAME]  MRN [ID]\r\nFINDINGS: Small effusion.\r\n\r\n[NAME]\r\n"

import pytest

from cxrflow.tasks.labels.phrases import expand
from cxrflow.tasks.labels.rulebook import load_rulebook

CLINICAL = [
    "Kerley B lines at both bases.",
    "Fontan and Glenn shunts.",
    "Swan-Ganz catheter tip in the right PA. Hickman line in the SVC.",
    "Two Blake drains and a Jackson-Pratt drain. St Jude valve.",
    "Golden's S sign. Hampton's hump is absent.",
    "Known Parkinson's disease and Erdheim-Chester disease.",
    "Wedging of T12 and L1. ACDF at C5/6.",
    "Fractures of the 4th and 5th ribs, and of ribs 7-9.",
    "A 12 x 14 mm nodule, previously 9 mm. CTR 16/30.",
    "ETT 4.5 cm above the carina. R IJ CVC. NGT safe to feed.",
    "3/52 cough, 2/7 fever, ?LRTI. CRP 212. Repeat in 6/52.",
    "1500 ml drained. BP 120/80. Sats 92% on air.",
    "T2aN1M0 NSCLC, stage IIIB.",
    "X-ray requested by GP. The chest x ray confirmed it. Not seen with certainty.",
    "Severe MR and moderate TR.",
    "May represent pneumonia. Will need follow up.",
    "Small left effusion. Long-standing scarring. White out of the left lung.",
    "Bibasilar atelectesis and a pleural efusion. No pnuemothorax.",
    "On osimertinib and cilazapril. Sputum: Stenotrophomonas.",
    "Please refer to the Chest Clinic. Transferred from an outside hospital.",
    "An 80 year old nursing home resident. Road traffic collision.",
    "Discussed with the ward team. The patient was informed.",
    "Heart: Normal. Lungs: Clear.",
    "Stable Small Right Pleural Effusion. Low Lung Volumes.",
    "An 89-year-old man, a retired baker.",
    "Pulmonary œdema. Sjögren's syndrome.",
    "Leadless pacer and two MitraClips. On Imfinzi.",
    "Old Koch's. Known Hashimoto's and Barrett's.",
    "Seen with her son-in-law. For comfort care.",
    "",
]


@pytest.mark.parametrize("text", CLINICAL)
def test_clinical_text_is_unchanged(scrubber, case, text):
    assert scrubber.scrub(case(text)) == case(text)


def test_every_phrase_for_a_finding_is_kept(scrubber):
    """Reports are labelled after they are scrubbed. On their own, two of the phrases are likelier surnames."""
    terms = [term for concept in load_rulebook().concepts.values() for term in concept.terms]
    phrases = {" ".join(words) for term in terms for words in expand(term)}
    texts = [case(f"{phrase} is seen.") for phrase in sorted(phrases) for case in (str.capitalize, str.upper)]
    assert [text for text in texts if scrubber.scrub(text) != text] == ["Ng is seen.", "Quinton is seen."]

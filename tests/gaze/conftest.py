import json
from pathlib import Path

import pytest

ASC = """** CONVERTED FROM p.edf
MSG\t10 DISPLAY_COORDS 0 0 1023 767
MSG\t100 TRIALID first
START\t110 \tLEFT\tSAMPLES\tEVENTS
SAMPLES\tGAZE\tLEFT\tRATE\t1000.00
MSG\t112 !V IAREA RECTANGLE 1 0 0 100 50 Café
MSG\t112 !V IAREA RECTANGLE 2 100 0 200 50 au lait
120\t   50.0\t   20.0\t  900.0\t...
121\t   .\t   .\t    0.0\t...
EFIX L   120\t319\t200\t   50.0\t   20.0\t    900
EFIX L   350\t449\t100\t  150.5\t   20.0\t    900
EFIX L   480\t529\t50\t  -12.0\t   20.0\t    900
END\t600 \tSAMPLES\tEVENTS
MSG\t601 !V TRIAL_VAR condition very hard
MSG\t602 TRIAL_RESULT 0
MSG\t700 TRIALID second
START\t710 \tRIGHT\tSAMPLES\tEVENTS
MSG\t712 !V IAREA RECTANGLE 1 0 0 100 50 Tea
720\t   10.0\t   11.0\t  800.0\t...
EFIX R   720\t1019\t300\t   10.0\t   11.0\t    800
END\t1100 \tSAMPLES\tEVENTS
MSG\t1101 !V TRIAL_VAR condition easy
MSG\t1102 TRIAL_RESULT 0
"""
FIXATION_REPORT = """\
RECORDING_SESSION_LABEL\tTRIAL_INDEX\tCURRENT_FIX_START\tCURRENT_FIX_DURATION\tCURRENT_FIX_X\t\
CURRENT_FIX_Y\tCURRENT_FIX_INTEREST_AREA_ID\tCURRENT_FIX_INTEREST_AREA_LABEL\tcondition
p1\t1\t0\t200\t10.5\t20.5\t1\tNA\thard
p1\t1\t230\t150\t250.5\t20.5\t3\tcafé\thard
p1\t1\t400\t100\t900.5\t20.5\t.\t.\thard
p1\t1\t530\t120\t260.5\t20.5\t3\tcafé\thard
p1\t2\t0\t300\t10.5\t20.5\t1\tYes\teasy
"""
AREA_REPORT = """\
RECORDING_SESSION_LABEL\tTRIAL_INDEX\tIA_ID\tIA_LABEL\tIA_DWELL_TIME\tIA_FIRST_RUN_DWELL_TIME\t\
IA_SKIP\titem
p1\t1\t1\tNA\t200\t200\t0\t7
p1\t1\t2\t.\t0\t.\t1\t7
p1\t1\t3\tcafé\t270\t150\t0\t7
p1\t2\t1\tYes\t300\t300\t1\t8
"""
TOBII = """\
Recording timestamp\tParticipant name\tPresented Stimulus name\tGaze point X\tGaze point Y\t\
Eye movement type\tGaze event duration\tEye movement type index\tFixation point X\tFixation point Y
1000000\tAnn\tpage\t101\t201\tFixation\t20\t1\t100\t200
1010000\tAnn\tpage\t99\t199\tFixation\t20\t1\t100\t200
1020000\tAnn\tpage\t200\t199\tSaccade\t10\t2\t\t
1030000\tAnn\trest\t\t\tEyesNotFound\t10\t1\t\t
1040000\tAnn\tpage\t300\t200\tFixation\t10\t2\t300,5\t200
"""
GAZEPOINT = """\
MEDIA_ID,TIME(2020/01/01 10:00:00.000),FPOGX,FPOGY,FPOGS,FPOGD,FPOGID,FPOGV,BPOGX,BPOGY,BPOGV,
0,0.10,0.20,0.50,0.05,0.05,1,1,0.2,0.5,1,
0,0.25,0.25,0.50,0.05,0.20,1,1,0.3,0.5,1,
0,0.30,0.40,0.50,0.05,0.20,1,0,0.0,0.0,0,
"""
SMI_EVENTS = """\
[BeGaze]
Subject:\tS4

Table Header for Fixations:
Event Type\tTrial\tNumber\tStart\tEnd\tDuration\tLocation X\tLocation Y

Table Header for Blinks:
Event Type\tTrial\tNumber\tStart\tEnd\tDuration

Fixation L\t1\t1\t5000\t205000\t200000\t10.5\t20.5
Blink L\t1\t1\t205000\t300000\t95000
Fixation R\t1\t1\t5000\t215000\t210000\t11.5\t20.5
"""
SMI_SAMPLES = """\
## Subject:\tS5
Time\tType\tTrial\tL POR X [px]\tL POR Y [px]
1000\tMSG\t1\t# Message: a.bmp
4000\tSMP\t1\t10.5\t20.5
8000\tSMP\t1\t0.00\t0.00
"""
SMI_TABLE = """\
Trial\tStimulus\tParticipant\tCategory\tEye L/R\tEvent Start Trial Time [ms]\t\
Event Duration [ms]\tFixation Position X [px]\tFixation Position Y [px]
Trial001\ta.png\tS6\tFixation\tRight\t4.5\t180.0\t10.5\t20.5
Trial001\ta.png\tS6\tSaccade\tRight\t184.5\t30.0\t-\t-
"""
PUPIL_SURFACE = """\
world_timestamp,fixation_id,start_timestamp,duration,norm_pos_x,norm_pos_y,on_surf
1.0,4,1.0,150.0,0.10,0.75,True
1.1,4,1.0,150.0,0.30,0.75,True
"""
NEON = """\
section id,recording id,fixation id,start timestamp [ns],duration [ms],fixation x [px],\
fixation y [px]
s1,r1,1,2000000000,240,800.5,600.5
"""
WEBGAZER = json.dumps(
    [
        {"trial_index": 0, "trial_type": "instructions"},
        {
            "trial_index": 1,
            "subject": "w1",
            "level": "hard",
            "webgazer_data": [
                {"x": 50 + 300 * (t > 200), "y": 20, "t": t} for t in range(0, 400, 40)
            ],
            "webgazer_targets": {"#w1": {"left": 0, "top": 0, "right": 100, "bottom": 50}},
        },
    ]
)
PLAIN = """\
reader,trial,start_ms,duration_ms,x_px,y_px,group
a,1,0,200,10.5,20,L2
a,1,230,100,150,20,L2
"""
FILES = {
    "p.asc": ASC,
    "fixations.xls": FIXATION_REPORT,
    "areas.xls": AREA_REPORT,
    "tobii.tsv": TOBII,
    "gazepoint.csv": GAZEPOINT,
    "smi_events.txt": SMI_EVENTS,
    "smi_samples.txt": SMI_SAMPLES,
    "smi_table.txt": SMI_TABLE,
    "fixations_on_surface_page.csv": PUPIL_SURFACE,
    "neon.csv": NEON,
    "webgazer.json": WEBGAZER,
    "plain.csv": PLAIN,
}


@pytest.fixture(scope="session")
def exports():
    """The text of a tiny file in each format."""
    return FILES


@pytest.fixture
def write(tmp_path):
    """Writes a file: one of `FILES` by its name alone, or any text."""

    def write(name, text=None, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((FILES[path.name] if text is None else text).encode(encoding))
        return path

    return write


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples" / "gaze"

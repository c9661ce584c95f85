"""Words with an opposite. A sentence vector puts "rises" and "falls" almost in one place."""

from sail_core.rewards.text.content import stem

# Each line has an axis, then the words at its two ends.
_SCALES = """
    amount: more higher high highest greater increase increases increased increasing rise rises
        rising rose raise raises raised raising up grow grows gain gains gained above over boost
        boosts most many maximum bigger big biggest larger large largest expand expands swell swells
        extra add adds upward upwards / less lower lowers lowered lowering low
        lowest fewer decrease decreases
        decreased decreasing fall falls falling fell drop drops dropped down reduce reduces reduced
        reducing lose loses lost below under cut cuts least few minimum smaller small smallest tiny
        shrink shrinks decline declines contracts downward downwards
    speed: fast faster fastest quick quicker quickest quickly sooner speeds
        / slow slower slowest slowly slows
    heat: hot hotter hottest warm warmer warms / cold colder coldest cooler cools
    weight: heavy heavier heaviest denser / lighter lightest
    strength: strong stronger strongest strengthens / weak weaker weakest weakens
    length: long longer longest taller / short shorter shortest
    width: thick thicker wide wider / thin thinner narrow narrower
    distance: far further farther / near nearer closer closest
    price: expensive pricier dearer costly / cheap cheaper
    wealth: rich richer wealthy / poor poorer
    merit: good better best improve improves improved helps benefit benefits
        / bad worse worst harm harms hurt hurts harmful
    ease: easy easier simple simpler / hard harder difficult
    safety: safe safer secure / dangerous risky riskier
"""
_CHOICES = """
    sameness: same equal equally identical constant / different differ differs unequal
    truth: true correct valid / false wrong incorrect invalid myth
    change: change changed changes changeable changing mutable modify modified modifiable edit
        edited alter altered mutate mutated / immutable unchangeable unchanged fixed
    need: need needs needed necessary matter matters relevant required important
        / irrelevant unnecessary useless pointless optional
    sign: positive plus / negative minus
    order: before earlier / after later
    lending: borrower borrowers / lender lenders saver savers
    origin: genetic genes innate inherited nature / environment upbringing learned nurture
    age: new newer newest recent recently latest / old older oldest earliest
    way: toward towards / away
    place: inside internal / outside external
    flow: absorb absorbs absorbed endothermic / release releases released emit emits exothermic
    buoyancy: float floats / sink sinks
    force: attract attracts / repel repels
    verdict: accept accepts accepting / reject rejects rejecting
    side: supports supporting / against
    result: win wins won succeed succeeds / fail fails failed
    parity: even / odd
    wiring: series / parallel
    bond: share shared shares sharing / transfer transferred transfers
    allele: dominant / recessive
    ph: acid acidic / alkali alkaline
    time: permanent permanently forever / temporary temporarily
    trade: import imports importer importers importing
        / export exports exporter exporters exporting
    deal: buy buyer buyers / sell seller sellers
    state: open opens / close closes closed shut
    access: public expose exposing / private hide hiding hidden
    inclusion: include includes included / exclude excludes excluded ignore ignored
    stock: surplus glut / shortage deficit
    limit: converge converges / diverge diverges
    redox: oxidation oxidised oxidized / reduction
    tonicity: hypertonic / hypotonic
    curve: convex / concave
    effort: active actively / passive passively
    reality: real / imaginary fake faking pretending
    hand: clockwise / anticlockwise counterclockwise
    life: alive living / dead
    latitude: north northern / south southern
    longitude: east eastern / west western
"""


def _poles(table: str) -> dict[str, str]:
    poles, axis, sign = {}, "", ""
    for word in table.split():
        if word.endswith(":"):
            axis, sign = word[:-1], "+"
        elif word == "/":
            sign = "-"
        else:
            poles[word] = sign + axis
    return poles


POLES = _poles(_SCALES + _CHOICES)
"""For each word, its axis, after the sign of its end."""
POLE_STEMS = frozenset(stem([*POLES]))
SCALES = frozenset(pole[1:] for pole in _poles(_SCALES).values())
"""The axes of degree, whose signs multiply: "less expensive" points the same way as "cheaper"."""

"""Words that mean the same, and words that are easily mistaken for one another.

A sentence vector cannot tell the two apart: "proton" is as near to "neutron" as "sugar" is to
"glucose". These lists are model-written, and cover the common vocabulary of school subjects.
"""

from sail_core.rewards.text.content import stem

_SAME = """
    make produce create build generate synthesise synthesize synthesis manufacture form assemble
    | increase rise raise grow boost higher greater bigger larger | big large huge massive
    | decrease fall drop reduce lower decline shrink smaller fewer | small tiny little
    | fast quick rapid | faster quicker | speed velocity | change modify alter edit mutate vary
    | result outcome consequence effect | affect influence impact | move movement motion travel flow
    | carry transport deliver | stop halt terminate end finish | start begin initial
    | prevent block avoid | allow permit enable | need require necessary essential
    | store keep hold retain save | remove delete eliminate | release emit | absorb soak trap
    | break breakdown decompose digest split | join combine merge bind | divide division
    | copy duplicate replicate clone | show display indicate | find locate search lookup
    | check test verify | choose select pick | compare comparison | measure quantify
    | spread dispersion variability variation scatter | average mean | middle centre center midpoint
    | total sum overall whole entire | amount quantity number count | part piece portion component
    | kind type category | chance probability likelihood odds likely | error mistake
    | outlier extreme anomaly | data value observation | variable factor
    | link association associate
    | relationship correlation | order sort sequence arrange | item element entry | row record
    | function method procedure | unique distinct | single sole
    | price cost | money cash currency | firm company business seller supplier producer
    | buyer consumer customer | buy purchase | income earnings wage salary | good product output
    | country nation | government state | king monarch royal monarchy crown | power authority
    | law rule legislation | war conflict | citizen resident | people person individual human
    | alternative option choice | forgone sacrifice | usa america | ussr soviet russia
    | britain uk england | glucose sugar | oxygen o2 | water h2o | co2 dioxide | energy atp
    | ultraviolet uv
    | light sunlight sun | heat thermal warmth | particle molecule | membrane barrier
    | organism animal creature | offspring baby child children kid | reproduce breed
    | survive live survival | trait characteristic feature | adapted suited fittest
    | gamete sperm | disease illness sickness | germ pathogen microbe | gene allele
    | net resultant | zero 0 | delocalised delocalized free | consume use | vacuum empty
    | wave cycle oscillation vibration | second sec | rock stone | rain rainfall precipitation
    | surroundings environment | temporary transient | location place position
    | audience reader viewer
    | learn learning | remember recall memorise memorize memory | reward reinforcement
    | behaviour behavior action | feeling emotion | believe belief | word term
    | story narrative plot
"""
_RIVALS = """
    january february march april may june july august september october november december
    | monday tuesday wednesday thursday friday saturday sunday | spring summer autumn winter
    | proton neutron electron photon | solid liquid gas plasma | ionic covalent metallic
    | oxygen nitrogen hydrogen carbon helium chlorine sodium potassium calcium iron magnesium
    | mass weight velocity acceleration force distance momentum volume pressure temperature density
    | voltage current resistance charge | kinetic potential | frequency wavelength amplitude
    | conduction convection radiation | reflection refraction diffraction | fission fusion
    | infrared ultraviolet microwave gamma | evaporation condensation melting freezing sublimation
    | newton joule watt volt amp ohm pascal hertz | mercury venus earth mars jupiter saturn neptune
    | nucleus mitochondria mitochondrion ribosome chloroplast vacuole golgi lysosome cytoplasm
    | photosynthesis respiration fermentation transpiration | mitosis meiosis | haploid diploid
    | osmosis diffusion | aerobic anaerobic | dna rna | transcription translation replication
    | protein lipid fat carbohydrate glucose starch nucleotide | artery vein capillary
    | heart lung liver kidney stomach brain pancreas intestine | virus bacteria fungi
    | adenine thymine guanine cytosine uracil | xylem phloem | genotype phenotype | water salt
    | prophase metaphase anaphase telophase interphase | insulin glucagon adrenaline cortisol
    | mean median mode range | numerator denominator | radius diameter circumference area perimeter
    | sine cosine tangent | derivative integral | sample population | null alternative
    | add subtract multiply divide | list tuple set dict string integer float boolean
    | stack queue heap tree graph | row column | tcp udp | client server | lifo fifo
    | supply demand | fiscal monetary | inflation deflation unemployment | revenue profit
    | asset liability equity | king church parliament president court | noun verb adjective adverb
    | metaphor simile personification alliteration hyperbole | intention consequence duty character
    | britain france germany russia usa china japan italy spain austria india serbia poland
    | atlantic pacific indian arctic mediterranean | europe asia africa australia antarctica
    | red orange yellow green blue violet | igneous sedimentary metamorphic | left right
"""


def _groups(table: str) -> list[list[str]]:
    return [stem(group.split()) for group in table.split("|")]


STANDARD = {word: group[0] for group in _groups(_SAME) for word in group}
"""For each stem, the one that stands for all of its synonyms."""
STANDARD.update({month[:3]: month for month in _groups(_RIVALS)[0]}, sept="septemb")
RIVALS = [frozenset(STANDARD.get(word, word) for word in group) for group in _groups(_RIVALS)]
"""Sets of standard stems. To give one where another is wanted is to be wrong."""

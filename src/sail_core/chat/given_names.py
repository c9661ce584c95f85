"""Common first names. The lists are model-written."""

_NAMES = """
    aaliyah aarav aaron abby abdul abdullah abigail adam aditi aditya adrian ahmad ahmed aidan aiden
    aisha akira alan albert alberto alejandro alex alexa alexander alexandra alexis alfie ali alice
    alicia alina alison alyssa amanda amara amelia amina amir amit amy ana ananya anders andre
    andrea andrei andrew andy angela anika anil anita anjali ann anna anne annie anthony antonio
    anya aoife archie aria arjun arthur asha ashley astrid ava ayesha barbara beatriz becky bella
    ben benjamin beth bethany bianca bilal blake bob bobby brad brandon brenda brian brianna
    brittany brooke bruno bryan caitlin caleb callum cameron camila cara carla carlos carmen carol
    caroline casey catherine charles charlie charlotte chen cheryl chiara chidi chloe cho chris
    christina christine christopher cindy claire clara claudia cody colin connor courtney craig
    cristina cynthia daisy dan dana daniel daniela danielle danny daria darius darren dave david
    debbie deborah dee deepa deepak denise dennis derek devon diana diane diego dimitri divya dmitri
    dominic donna doug dylan eddie eduardo edward elena eli elias elif elijah elise eliza elizabeth
    ella ellen ellie elliot emeka emil emily emma enrique eric erica erik erin esther ethan eva evan
    evelyn evie ezra farah fatima felipe felix fernando finn fiona francesca francisco fred freddie
    freya gabby gabe gabriel gabriela gareth gary gavin gemma george gina giovanni giulia greg gus
    hamza hana hannah hari harriet harry haruto hassan hayley heather hector heidi helen henry hiro
    hiroshi holly hugo hussein ian ibrahim igor imani imogen imran ines ingrid irene irina isaac
    isabel isabella isabelle isaiah isha isla ivan izzy jack jackie jacob jake jamal james jamie
    jane janet jared jasmine jason javier jay jayden jean jeff jen jenna jennifer jenny jeremy jess
    jesse jessica jiho jill jim jimmy jin jo joanna joao joe joel joey john johnny jon jonah jonas
    jonathan jorge jose joseph josh joshua josie josé juan judy julia julian julie justin kai kaito
    karan karen karim karl kate katherine katie katya kavya kayla keisha keith kelly ken kenji kevin
    khalid kiara kieran kim kiran kofi krishna kwame kyle laila lara lars laura lauren layla leah
    lee leila lena leo leon levi lewis liam lila lily lina linda lisa liz logan lola lorenzo louis
    louise luca lucas lucia lucy luis luke lydia maddie madison maeve malik manuel marco marcus
    margaret maria mariam marie marina mario marta martha martin mary maryam mason mateo matt matteo
    matthew maya meera meg megan mehmet mei melanie melissa mia michael michelle miguel mika mike
    mila millie mina ming mira miriam mohamed mohammad mohammed molly monica muhammad mustafa nadia
    nancy naomi natalia natalie natasha nate nathan neha neil ngozi nia niamh nicholas nick nico
    nicole nikhil nikita nina nisha noah noor nora olga oliver olivia ollie omar oscar owen pablo
    paige pam paolo patricia patrick paul paula pavel pedro pete peter phil philip phoebe pierre
    pooja priya priyanka quinn rachel rafael rahul raj rajesh ramon rania raul ravi rebecca reza
    rhys ricardo richard rick riley rita riya rob robert roberto rohan ron rory rosa rosie ross ruth
    ryan sabrina sakura sally salma sam samantha sameer samir samira samuel sana sandra sanjay
    santiago sara sarah sasha scott sean sebastian sergei sergio seth shane shannon sharon shawn
    shreya simon simone siobhan sneha sofia sonia sophia sophie stacy stefan stella steph stephanie
    stephen steve steven sunil susan sven tamara tania tanya tara tariq taylor ted tess tessa theo
    theresa thomas tiffany tim timothy tina toby todd tom tomas tommy tony tracy travis trevor tunde
    tyler uma usman valentina valeria vanessa vera veronica vicky victor vijay vikram vincent vivian
    wei wendy william xavier xin yara yasmin yuki yuna yuri yusuf zach zack zain zainab zara zoe
"""

_WORDS = """
    amber april art ash august autumn bill cliff crystal dawn dot drew faith frank gene grace grant
    hope iris jade joy june mark max may miles min pat ray rich river rose ruby sky summer sun
    violet will
"""

GIVEN_NAMES = frozenset(_NAMES.split())
"""Those that are not also everyday English words."""
ALSO_WORDS = frozenset(_WORDS.split())

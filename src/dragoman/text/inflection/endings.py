"""The regular endings of each language. A word follows the rule with the longest ending that it has.

A rule is `ENDING: OTHER OTHER ...`, where `-` stands for no letters. An ending with `?` is used only if the
language's word list has the result. One with `~` is only recognised, never written: it may make another word,
as the feminine ending makes French "porte" of "port".
"""

# Nouns and adjectives. In the languages of PLURAL_ONLY, the first ending gives the plural.
NOMINAL = {
    "en": """-: s | s: ses | x: xes | z: zes | ch: ches chs? | sh: shes | y: ies | ay: ays | ey: eys
        | oy: oys | uy: uys | o: oes? os | f: ves? fs | fe: ves? fes | sis: ses | man: men? mans
        | child: children | foot: feet | tooth: teeth | mouse: mice | person: people persons~
        | terion: teria | menon: mena | trix: trices | endix: endices | ics: | ss: sses""",
    "fr": """-: s e~ es~ | e: es | s: s se~ ses~ e~ es~ | x: x | eux: eux euse~ euses~ | z: z
        | au: aux elle~ elles~
        | eu: eux? eus | ou: oux? ous | al: aux? als? aux ale~ ales~ | ail: aux? ails | œil: yeux
        | if: ifs ive~ ives~ | el: els elle~ elles~ | en: ens enne~ ennes~ | on: ons onne~ onnes~
        | er: ers ère~ ères~ | eur: eurs euse~ euses~ rice~ rices~ eure~ eures~ | et: ets ette~ ète~""",
    "es": """-: es | a: as | e: es | i: is | o: os a~ as~ | u: us | é: és | z: ces | s: s | x: x | ón: ones
        | án: anes | én: enes | ín: ines | és: eses esa~ esas~ | ús: uses | or: ores ora~ oras~
        | b: bs | t: ts | k: ks | p: ps | g: gs | m: ms | agen: ágenes | orden: órdenes""",
    "pt": """-: s | o: os a~ as~ | r: res ra~ ras~ | z: zes | s: s | ês: eses esa~ esas~ | m: ns | al: ais
        | el: eis? éis | ol: óis | ul: uis | il: is? eis | ão: ões? ães? ãos? ões""",
    "it": """-: - | o: i a~ e~ | a: e i~ | e: i | io: i ii~ ia~ ie~ | ca: che | ga: ghe | cia: ce? cie
        | gia: ge? gie | co: chi ca~ che~ | ico: ici ica~ iche~ | go: ghi ga~ ghe~ | ema: emi | amma: ammi""",
    "ca": "-: s a~ es~ | a: es | ca: ques | ga: gues | ça: ces | ja: ges | ió: ions | s: s sos~ | x: xos",
    "nl": """-: en? s? e~ | el: els | er: ers | en: ens | e: es? en? | heid: heden | ing: ingen
        | f: ven? fs? | s: zen? sen? ssen?
        | a: a's | o: o's | y: y's | ie: ies? ieën? | um: a? ums?""",
    "de": """-: e? en? er? es? s? em? ern? | e: en | el: eln els | er: ern ers ere~ eren~ | en: ens ene~ enen~
        | ung: ungen | heit: heiten | keit: keiten | schaft: schaften | ion: ionen | tät: täten
        | in: innen? ine? inen? ins? | nis: nisse nissen nisses | um: en? ums | a: en? as?""",
    "sv": "-: en et er ar erna arna s~ ens~ ets~ a~ t~ | a: an or orna | e: en et ar arna er erna",
    "da": "-: en et er e erne ene s~ t~ | e: en et er erne",
    "no": "-: en et er ene a~ s~ e~ t~ | e: en et er ene a~",
    "ro": """-: ul ului i ii ilor uri urile urilor e ele elor ă~ | ă: a e ei ele elor i ii ile ilor
        | e: ea ele elui i ii ile ilor | ie: ia iei ii iile iilor | u: ul ului i ii ilor e ele""",
    "ru": """-: а у ом е ы ов ам ами ах | к: ка ку ком ке ки ков кам ками ках | а: ы е у ой - ам ами ах
        | ка: ки ке ку кой ок~ ек~ кам ками ках | я: и е ю ей ям ями ях | ия: ии ию ией ий иям иями иях
        | о: а у ом е - ам ами ах | е: я ю ем ей ям ями ях | ие: ия ию ием ии ий иям иями иях
        | ь: я ю ем е и ей ью ям ями ях | й: я ю ем е и ев ям ями ях
        | ый: ого ому ым ом ая ой ую ое ые ых ыми | ий: ого его ому ему им ом ем ая яя ой ей ую ое ие их ими
        | ая: ой ую ые ых ым ыми | ое: ого ому ым ом ые ых ыми""",
    "uk": """-: а у ові ом і и ів ам ами ах | а: и і у ою - ам ами ах | я: і ї ю ею єю ям ями ях
        | о: а у ом і - ам ами ах | ь: я ю ем і ів ей ям ями ях
        | ий: ого ому им ім а ої ій у ою е і их ими""",
    "pl": """-: a u owi em ie y i e ów om ami ach | a: y i ie ę ą e - om ami ach | o: a u em ie - om ami ach
        | e: a u em om ami ach | y: ego emu ym a ej ą e ych ymi""",
    "cs": """-: u a ovi em e ě y ů ům ech ích | a: y ě e u ou - ám ami ách | o: a u em ě - ům ech y
        | e: i í ím ích emi | í: ím ích ími ího | ý: ého ému ém ým á é ou í ých ými""",
}
# Their nouns change for number alone, so a changed noun is a plural.
PLURAL_ONLY = ("en", "fr", "es", "pt", "it", "ca", "nl")

_FRENCH_ER = "e es ent ez ons é ée és ées ait aient ais ant a era eront erait eraient erez erons iez ions"
_FRENCH_RE = "s - ent ez ons u ue us ues ait aient ant e ra ront rait raient rez"


def _after(stem: str, endings: str) -> str:
    return " ".join(stem + ending.removeprefix("-") for ending in endings.split())


# From the infinitive. The commonest forms come first.
VERBAL = {
    "en": """-: s ed ing | e: es ed ing | ee: ees eed eeing | y: ies ied ying | ay: ays ayed aying
        | ey: eys eyed eying | oy: oys oyed oying | s: ses sed sing | x: xes xed xing | o: oes oed oing
        | ch: ches ched ching | sh: shes shed shing""",
    "fr": f"""er: {_FRENCH_ER} | ger: {_after("g", _FRENCH_ER)} geons geait geaient geant gea
        | cer: {_after("c", _FRENCH_ER)} çons çait çaient çant ça
        | yer: ie ies ient iera ieront ierait {_after("y", _FRENCH_ER)}
        | ir: it is issent issez issons i ie ies issait issaient issant isse ira iront irait iraient irez
            t s ent ez ons ait aient ant e
        | rir: re res rent rez rons ert erte erts ertes rait rant rira riront rit ris rissent rissez ri
        | enir: ient iens iennent enez enons enu enue enus enues enait enant ienne iendra iendront
        | cevoir: çoit çois çoivent cevez cevons çu çue çus çues cevait cevant cevra cevront
        | dre: {_after("d", _FRENCH_RE)} | indre: int ins ignent ignez ignons inte ints intes ignant indra
        | prendre: {_after("pr", "end ends ennent enez enons is ise ises enait enant enne endra endront")}
        | mettre: {_after("m", "et ets ettent ettez ettons is ise ises ettait ettant ette ettra ettront")}
        | ire: it is isent isez isons ite its ites isait isant ise ira iront ivent ivez ivons ivant""",
    "es": """ar: a an o as amos ado ada ados adas ando ó aron aba aban e en ará arán aría é
        | er: e en o es emos ido ida idos idas iendo ió ieron ía ían a an erá erán ería í
        | ir: e en o es imos ido ida idos idas iendo ió ieron ía ían a an irá irán iría í""",
    "pt": """ar: a am o as amos ado ada ados adas ando ou aram ava avam e em ará arão aria ei
        | er: e em o es emos ido ida idos idas endo eu eram ia iam a am erá erão eria i
        | ir: e em o es imos ido ida idos idas indo iu iram ia iam a am irá irão iria i""",
    "it": """are: a ano o i iamo ate ato ata ati ando ava avano ino erà eranno erebbe ò
        | ere: e ono o i iamo ete uto uta uti ute endo eva evano a erà eranno erebbe
        | ire: isce iscono isco isci e ono o i iamo ite ito ita iti endo iva ivano irà iranno""",
    "de": "en: t e st et est te ten ete eten end | ln: lt le lst lte lten | rn: rt re rst rte rten",
    "ru": """ать: ает ают аю аешь аем аете ал ала али ало айте ай | ять: яет яют яю яем яете ял яла яли яйте
        | ить: ит ят ат ю у ишь им ите ил ила или ило ьте
        | овать: ует уют ую уем уете овал овала овали уйте""",
}

# The past and the participle, where they are not made with -ed.
ENGLISH_IRREGULAR = """bear bore borne, become became, begin began begun, bend bent, bind bound, bite bit
    bitten, blow blew blown, break broke broken, bring brought, build built, buy bought, catch caught,
    choose chose chosen, come came, cut cut, deal dealt, dig dug, draw drew drawn, drink drank drunk, drive
    drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew
    flown, forbid forbade forbidden, forget forgot forgotten, freeze froze frozen, get got, give gave given,
    go went gone, grind ground, grow grew grown, hang hung, hear heard, hide hid hidden, hit hit, hold held,
    keep kept, know knew known, lay laid, lead led, leave left, lend lent, let let, lose lost, make made,
    mean meant, meet met, override overrode overridden, overwrite overwrote overwritten, pay paid, put put,
    read read, reset reset, ride rode ridden, ring rang rung, rise rose risen, run ran, say said, see saw
    seen, seek sought, sell sold, send sent, set set, shake shook shaken, shoot shot, show showed shown,
    shrink shrank shrunk, shut shut, sing sang sung, sit sat, sleep slept, slide slid, speak spoke spoken,
    spend spent, spin spun, split split, spread spread, stand stood, steal stole stolen, stick stuck, strike
    struck, swim swam swum, take took taken, teach taught, tear tore torn, tell told, think thought, throw
    threw thrown, understand understood, undo undid undone, wear wore worn, win won, withdraw withdrew
    withdrawn, write wrote written"""

# What follows one of these in a phrase is a complement, and does not change with it: "feuille de calcul".
LINKS = {
    "en": "of in on for at to by with",
    "fr": "de d' du des à au aux en pour par sur sans sous avec contre",
    "es": "de del a al en para por sin con",
    "pt": "de do da dos das a à ao em no na para por sem com",
    "it": "di d' del della dei delle a al da in per con su senza",
    "ca": "de d' del a en per amb sense",
    "de": "für von der des mit zur zum im am auf",
    "nl": "van voor met op in",
    "ro": "de din cu pentru la în",
    "ru": "для в на с из по без",
}

# Subject pronouns that show a verb's ending, where a model would rather take the verb for a noun.
_PERSONS = {
    "fr": {"vous": "ez", "nous": "ons", "ils": "ent", "elles": "ent"},
    "de": {"du": "st", "wir": "en"},
}


def ending_after(text: str, language: str) -> str:
    """The ending that a verb is likely to have right after this text. Empty if nothing tells."""
    return _PERSONS.get(language, {}).get(text.rstrip().rpartition(" ")[2].lower(), "")

"""English words that tell a name from the words around it."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


DETERMINERS = _set("a an the my your our their his her its this that any every no another one")
# These end a name, though a sentence's start or a heading gives them a capital.
COMMON = DETERMINERS | _set(
    """
    i me we us you he him she it they them who whom whose what which when where why how there here
    these those some all both each other same such much many more most few only just also very so
    too not never ever always again still even then than now today yesterday tomorrow once twice
    and or but nor if as because since while until unless though although however yet
    at by for from in into of off on onto out over to up down with without about after before
    across along around behind between near next through under via per re regarding
    am is are was were be been being has have had do does did done can cannot could will would
    shall should may might must isnt wasnt dont doesnt didnt cant wont couldnt wouldnt
    say says said tell tells told see sees saw seen go goes went gone come comes came get gets got
    give gives gave take takes took make makes made keep kept know knew think thought put sent left
    let rang spoke felt found need needs want wants seems call calls back fix help please thank
    thanks regards sorry hi hello dear yes ok okay well good great best bad worst nice love amazing
    awesome excellent terrible awful rude highly really first last new old anyway god goodness
    app team support service services customer customers staff guys everyone folks people sir madam
    manager developer developers devs appointment appointments visit office surgery practice
    practitioner doctor doctors nurse nurses available
    """
)
# Names that reviews use far more often as ordinary words.
ALSO_WORDS = _set(
    """
    april art august baker ball bank banks bell best bill black block blue book box brand brown
    burger bush call car case cash chance child chip cook cross day dean drew early english faith
    fast field fine fish ford frank free french fresh friend glass gold grace grant gray green grey
    guy hall hand hard head hill home hope hot house hunt jack joy june key king lane large law
    light little lock long love low man march mark max may miles money moon music page park pay
    penny phone pool poor post power price quick ray read reading red rice rich ring rob room rose
    sale sales salt sharp short silver small smart speed spring star sterling still stock stone
    store street strong sue summer sun sweet swift time wait walk wall ward watch water way weeks
    west white will winter wise wood young
    """
)
MEASURES = _set(
    """
    sec secs second seconds min mins minute minutes hr hrs hour hours day days week weeks month
    months year years yrs time times km mile miles metres meters feet foot ft inch block blocks
    steps star stars am pm kb mb gb tb bytes mah kg calories points coins gems credits tokens
    views users people songs downloads followers percent way lane wheel
    """
)

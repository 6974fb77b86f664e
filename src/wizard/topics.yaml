# The leaves of the built-in trees. Each language gives the label, which is also the ticket's title; the help; and the
# ticket's text.
cqrs_es:
  en: [Separate writes from reads, "CQRS gives changes and queries their own code paths. Event sourcing stores each change as a fact, so the state can be rebuilt.", "In {{project}}, take the one entity that changes in the most ways. Record its changes as events, build its read model from them, and test that replaying the events gives the same state."]
  pl: [Oddziel zapisy od odczytów, "CQRS prowadzi zmiany i zapytania osobnymi ścieżkami. Event sourcing zapisuje każdą zmianę jako fakt, więc stan da się odtworzyć.", "W {{project}} wybierz encję, która zmienia się na najwięcej sposobów. Zapisuj jej zmiany jako zdarzenia, zbuduj z nich model odczytu i sprawdź testem, że ich odtworzenie daje ten sam stan."]
ddd:
  en: [Gather one business rule in one place, "Domain-driven design names code after the business, and keeps each rule in the type that it concerns.", "Find a business rule that {{project}} checks in several places. Move it into one type named as its users would name it, and test it there."]
  pl: [Zbierz regułę biznesową w jednym miejscu, "W DDD kod nosi nazwy z dziedziny, a każda reguła należy do typu, którego dotyczy.", "Znajdź regułę, którą {{project}} sprawdza w kilku miejscach. Przenieś ją do jednego typu, nazwanego językiem użytkowników, i tam ją przetestuj."]
modules:
  en: [Split the largest module, "A file with several jobs is changed for many reasons, and every change risks the rest.", "Split the largest source file of {{project}} by the jobs that it does. Its public names must keep working, and the tests must pass unchanged."]
  pl: [Podziel największy moduł, "Plik o wielu zadaniach zmienia się z wielu powodów, a każda zmiana zagraża reszcie.", "Podziel największy plik źródłowy w {{project}} według jego zadań. Publiczne nazwy mają dalej działać, a testy przechodzić bez zmian."]
cycles:
  en: [Break an import cycle, "Modules that import each other cannot be understood, tested or reused apart.", "Find the shortest import cycle in {{project}}. Move what both sides need into a lower module, and add a test that fails if the cycle returns."]
  pl: [Przerwij cykl importów, "Modułów, które importują się nawzajem, nie da się osobno zrozumieć ani przetestować.", "Znajdź najkrótszy cykl importów w {{project}}. Wspólną część przenieś do niższego modułu i dodaj test, który wykryje powrót cyklu."]
hexagonal:
  en: [Put an outside service behind an interface, "In a hexagonal design the core knows only interfaces; databases and networks plug in from outside.", "Take one place where the logic of {{project}} calls a database or the network directly. Put a narrow interface between them, and test the logic with an in-memory version."]
  pl: [Schowaj usługę zewnętrzną za interfejsem, "W architekturze heksagonalnej rdzeń zna tylko interfejsy, a bazy i sieć podłącza się z zewnątrz.", "Wybierz miejsce, w którym logika {{project}} sięga wprost do bazy lub sieci. Wstaw między nie wąski interfejs i przetestuj logikę z wersją w pamięci."]
design_system:
  en: [Name the colours and spacings, "Design tokens are shared names for visual values, so that a change of style is made once.", "Collect the colours, spacings and font sizes that the styles of {{project}} repeat into named tokens, and use them in the main screen. It must look the same afterwards."]
  pl: [Nazwij kolory i odstępy, "Tokeny to wspólne nazwy wartości wizualnych, dzięki którym styl zmienia się w jednym miejscu.", "Zbierz powtarzane w stylach {{project}} kolory, odstępy i rozmiary pisma w nazwane tokeny i użyj ich na głównym ekranie. Wygląd ma pozostać ten sam."]
a11y:
  en: [Make the main screen work by keyboard, "People who use a keyboard or a screen reader need labels, a sensible order and a visible focus.", "On the main screen of {{project}}, give every control a label and a visible focus, and make it reachable by Tab. Add a test of the main task done without a mouse."]
  pl: [Udostępnij główny ekran z klawiatury, "Osoby korzystające z klawiatury lub czytnika ekranu potrzebują etykiet, logicznej kolejności i widocznego fokusu.", "Na głównym ekranie {{project}} daj każdej kontrolce etykietę i widoczny fokus oraz dostęp klawiszem Tab. Dodaj test głównego zadania wykonanego bez myszy."]
ux_perf:
  en: [Show the first screen sooner, "Users judge speed by how soon the main content appears.", "Find what the first screen of {{project}} waits for and does not need. Load that later, and report the time to the main content before and after."]
  pl: [Pokaż pierwszy ekran szybciej, "Użytkownicy oceniają szybkość po tym, kiedy pojawia się główna treść.", "Sprawdź, na co niepotrzebnie czeka pierwszy ekran {{project}}. Wczytuj to później i podaj czas do pojawienia się treści przed zmianą i po niej."]
state_mgmt:
  en: [Keep each piece of state once, "Copies of one value drift apart, and the screen then contradicts itself.", "Find a value that several components of {{project}} each keep. Give it one owner, derive the rest, and test that all of them follow a change."]
  pl: [Trzymaj każdy stan w jednym miejscu, "Kopie tej samej wartości się rozjeżdżają, a ekran przeczy sam sobie.", "Znajdź wartość, którą przechowuje kilka komponentów {{project}}. Daj jej jednego właściciela, resztę wyliczaj i sprawdź testem, że wszystkie nadążają za zmianą."]
i18n:
  en: [Prepare the texts for translation, "Texts that live in a catalogue can be translated without touching the code.", "Move the texts of the main screen of {{project}} into a message catalogue, plurals included. Add a test that fails on a missing message."]
  pl: [Przygotuj teksty do tłumaczenia, "Teksty trzymane w katalogu można tłumaczyć bez zmian w kodzie.", "Przenieś teksty głównego ekranu {{project}} do katalogu komunikatów, razem z liczbą mnogą. Dodaj test, który wykryje brakujący komunikat."]
api_versioning:
  en: [Pin down the API's contract, "A written and tested contract lets the server change without breaking its clients.", "Describe the requests and replies of the API of {{project}} under a version, and add tests that fail when a field is removed or changes its type."]
  pl: [Ustal kontrakt API, "Spisany i testowany kontrakt pozwala zmieniać serwer bez psucia klientów.", "Opisz żądania i odpowiedzi API {{project}} pod numerem wersji i dodaj testy, które wykryją usunięcie pola lub zmianę jego typu."]
data_model:
  en: [Let the database guard the data, "Constraints refuse bad rows whichever code writes them.", "Find the rules on uniqueness, references and required values that {{project}} checks only in code. Add them to the schema in a reversible migration, with a test for each."]
  pl: [Niech baza pilnuje danych, "Ograniczenia odrzucają złe wiersze bez względu na to, który kod je zapisuje.", "Znajdź reguły unikalności, odwołań i pól wymaganych, które {{project}} sprawdza tylko w kodzie. Dodaj je do schematu odwracalną migracją, każdą z testem."]
async_jobs:
  en: [Move slow work out of a request, "A background job lets a request answer at once, and can be tried again if it fails.", "Move the slowest side effect of a request in {{project}} into a background job. Test that running the job twice does no harm."]
  pl: [Przenieś wolną pracę poza żądanie, "Zadanie w tle pozwala odpowiedzieć od razu, a po błędzie można je ponowić.", "Przenieś najwolniejszy skutek uboczny żądania w {{project}} do zadania w tle. Sprawdź testem, że dwukrotne wykonanie niczego nie psuje."]
observability:
  en: [Make a failed request traceable, "With an id on every log line, one request can be followed from start to end.", "Give each request in {{project}} an id, and log it with the outcome and the time taken. Test that no secret reaches the log."]
  pl: [Ułatw śledzenie nieudanych żądań, "Identyfikator w każdym wierszu logu pozwala prześledzić żądanie od początku do końca.", "Nadaj każdemu żądaniu w {{project}} identyfikator i zapisuj go z wynikiem oraz czasem. Sprawdź testem, że do logu nie trafia żaden sekret."]
security:
  en: [Check input and access at the edge, "Most holes are an unchecked input, or a route that forgot to ask who is calling.", "List the entry points of {{project}}. Where one lacks a check of its input or of the caller's rights, add it, with a test that shows the refusal."]
  pl: [Sprawdzaj dane i uprawnienia na wejściu, "Większość luk to niesprawdzone dane albo trasa, która nie pyta, kto ją wywołuje.", "Wypisz punkty wejścia {{project}}. Tam, gdzie brakuje kontroli danych lub uprawnień, dodaj ją wraz z testem pokazującym odmowę."]
cc_refactor:
  en: [Simplify the most tangled function, "Cyclomatic complexity (CC) counts the paths through a function. Bugs gather where it is high.", "Find the function of {{project}} with the most branches. Split it into small, well-named ones. Its behaviour must stay the same, and the tests must pass unchanged."]
  pl: [Uprość najbardziej zawiłą funkcję, "Złożoność cyklomatyczna (CC) to liczba ścieżek w funkcji. Gdzie jest wysoka, tam zbierają się błędy.", "Znajdź w {{project}} funkcję o największej liczbie rozgałęzień. Podziel ją na małe, dobrze nazwane funkcje. Działanie ma zostać to samo, a testy przechodzić bez zmian."]
tests:
  en: [Test the most important untested code, "Tests are what lets korun prove a change, so each one makes later tickets safer.", "Find the most used code of {{project}} that no test reaches. Test its usual case, its limits and its errors through its public interface."]
  pl: [Przetestuj najważniejszy kod bez testów, "To testami korun dowodzi poprawności zmian, więc każdy z nich zabezpiecza kolejne zgłoszenia.", "Znajdź najczęściej używany kod {{project}}, do którego nie dociera żaden test. Przez publiczny interfejs przetestuj typowy przypadek, wartości graniczne i błędy."]
ci_gates:
  en: [Run the checks on every push, "A gate is a check, such as the tests or a linter, that a change must pass.", "Give {{project}} one command that builds, lints and tests it and fails if any step does. Have CI run that command on every push."]
  pl: [Uruchamiaj kontrole przy każdym pushu, "Bramka to kontrola, na przykład testy lub linter, którą zmiana musi przejść.", "Dodaj do {{project}} jedno polecenie, które buduje, lintuje i testuje, a kończy się błędem, gdy zawiedzie którykolwiek krok. Niech CI uruchamia je przy każdym pushu."]
duplication:
  en: [Merge duplicated code, "A fix made in one copy is forgotten in the others.", "Find the largest piece of logic that {{project}} has more than once. Keep one copy, call it from every place, and say where the copies differed."]
  pl: [Scal powielony kod, "Poprawka wprowadzona w jednej kopii omija pozostałe.", "Znajdź największy fragment logiki powtórzony w {{project}}. Zostaw jedną kopię, wywołuj ją wszędzie i opisz, czym kopie się różniły."]
p99_latency:
  en: [Speed up the slowest requests, "p99 is the time within which 99 of 100 requests finish. It shows the waits that an average hides.", "Write a repeatable benchmark of the main operation of {{project}}. Profile its slowest runs, remove the largest cost, and report p50 and p99 before and after."]
  pl: [Przyspiesz najwolniejsze żądania, "p99 to czas, w którym kończy się 99 ze 100 żądań. Pokazuje opóźnienia, które ukrywa średnia.", "Napisz powtarzalny pomiar głównej operacji {{project}}. Sprofiluj najwolniejsze przebiegi, usuń największy koszt i podaj p50 oraz p99 przed zmianą i po niej."]
memory:
  en: [Bound the use of memory, "Caches with no limit, and files read whole, work until the data grows.", "Find where the memory of {{project}} grows with its input or its uptime. Stream the data or set a limit, and report the peak before and after."]
  pl: [Ogranicz zużycie pamięci, "Bufory bez limitu i pliki czytane w całości działają, dopóki danych jest mało.", "Znajdź miejsce, w którym pamięć {{project}} rośnie wraz z danymi lub czasem pracy. Przetwarzaj strumieniowo albo ustaw limit i podaj szczytowe zużycie przed zmianą i po niej."]
n_plus_one:
  en: [Remove a query from a loop, "N+1 means one query for a list, then another for each of its rows.", "Find a loop in {{project}} that queries once for each item. Fetch the items together, and test that the number of queries does not grow with the list."]
  pl: [Usuń zapytanie z pętli, "N+1 to jedno zapytanie o listę, a potem po jednym o każdy jej wiersz.", "Znajdź w {{project}} pętlę, która wysyła zapytanie dla każdego elementu. Pobieraj je razem i sprawdź testem, że liczba zapytań nie rośnie z długością listy."]
frontend_perf: &vitals
  en: [Improve the Web Vitals, "They measure how soon a page shows, how fast it reacts, and how much it jumps about.", "Measure LCP, INP and CLS on the main page of {{project}}. Fix the cause of the worst of them, and report the figures before and after."]
  pl: [Popraw wskaźniki Web Vitals, "Mierzą, jak szybko strona się pokazuje, jak reaguje i jak bardzo skacze jej układ.", "Zmierz LCP, INP i CLS na głównej stronie {{project}}. Usuń przyczynę najgorszego wyniku i podaj liczby przed zmianą i po niej."]
web_vitals: *vitals
bundle:
  en: [Shrink the bundle, "Every script is downloaded and parsed before it can help.", "List the largest parts of the bundle of {{project}}. Drop what is unused, load rare screens on demand, and add a check of the bundle's size."]
  pl: [Zmniejsz paczkę skryptów, "Każdy skrypt trzeba pobrać i przetworzyć, zanim się przyda.", "Wypisz największe części paczki {{project}}. Usuń nieużywane, rzadkie ekrany wczytuj na żądanie i dodaj kontrolę rozmiaru."]
local_dev:
  en: [Start from a clone with one command, "A newcomer, or an agent, should not have to guess the set-up.", "Add one command that takes a fresh clone of {{project}} to passing tests, and name it at the top of the README."]
  pl: [Uruchamiaj świeży klon jednym poleceniem, "Nowa osoba ani agent nie powinni zgadywać, jak przygotować środowisko.", "Dodaj polecenie, które prowadzi od świeżego klonu {{project}} do przechodzących testów, i podaj je na początku README."]
docs:
  en: [Write a README that gets people started, "The first screen should say what this is, and how to install, run and test it.", "Rewrite the start of the README of {{project}}: what it is, how to install it, one real example, and how to test it. Run every command that you put there."]
  pl: [Napisz README na dobry początek, "Pierwszy ekran powinien mówić, co to jest oraz jak to zainstalować, uruchomić i przetestować.", "Napisz od nowa początek README w {{project}}: czym jest, instalacja, jeden prawdziwy przykład i testy. Uruchom każde podane tam polecenie."]
release:
  en: [Make releases repeatable, "A release made by a script is the same whoever makes it.", "Keep the version of {{project}} in one place, and add a script that checks the changelog and builds the release files. It must publish nothing unless asked."]
  pl: [Zadbaj o powtarzalne wydania, "Wydanie zrobione skryptem jest takie samo bez względu na to, kto je robi.", "Trzymaj wersję {{project}} w jednym miejscu i dodaj skrypt, który sprawdza dziennik zmian i buduje pliki wydania. Bez wyraźnego polecenia ma niczego nie publikować."]
agents:
  en: [Write the rules for coding agents, "Agents read AGENTS.md before they work, so it spares them the same mistakes each time.", "Write a short AGENTS.md for {{project}}: its layout, the commands that build and test it, its conventions, and what must not be touched."]
  pl: [Spisz zasady dla agentów, "Agenci czytają AGENTS.md przed pracą, więc nie powtarzają tych samych błędów.", "Napisz krótki AGENTS.md dla {{project}}: układ katalogów, polecenia budowania i testów, konwencje oraz to, czego nie wolno ruszać."]
api_stability:
  en: [Mark out the public interface, "Users rely on whatever they can import, unless you tell them what is promised.", "List the names that {{project}} promises to keep, make the rest private, and add a test that fails when a public name or signature changes."]
  pl: [Wyznacz publiczny interfejs, "Użytkownicy polegają na wszystkim, co da się zaimportować, dopóki nie wiedzą, co jest obiecane.", "Wypisz nazwy, które {{project}} obiecuje zachować, resztę ukryj i dodaj test wykrywający zmianę publicznej nazwy lub sygnatury."]
typing:
  en: [Add types to the core, "A type checker finds wrong calls before anything runs.", "Give the public functions of the central module of {{project}} exact types, and make a strict type checker pass on it without suppressions."]
  pl: [Dodaj typy do rdzenia, "Kontrola typów znajduje błędne wywołania, zanim cokolwiek się uruchomi.", "Nadaj dokładne typy publicznym funkcjom głównego modułu {{project}}, tak aby ścisła kontrola typów przechodziła bez wyciszeń."]
examples:
  en: [Add examples that are tested, "People copy examples first, and untested ones go stale.", "Write a short example for each of the three main uses of {{project}}, and have the tests run them."]
  pl: [Dodaj testowane przykłady, "Ludzie zaczynają od kopiowania przykładów, a nietestowane szybko się starzeją.", "Napisz krótki przykład dla każdego z trzech głównych zastosowań {{project}} i uruchamiaj je w testach."]
packaging:
  en: [Make it installable, "A package puts the command on PATH with all that it needs.", "Package {{project}} in its language's usual way. Add a test that installs it into an empty folder and runs it with --help and --version."]
  pl: [Przygotuj pakiet do instalacji, "Pakiet umieszcza polecenie w PATH razem ze wszystkim, czego ono potrzebuje.", "Spakuj {{project}} w sposób typowy dla jego języka. Dodaj test, który instaluje go w pustym katalogu i uruchamia z --help oraz --version."]
distribution:
  en: [Build downloads for each platform, "Ready-made files reach people who do not have your toolchain.", "Add a script that builds an archive of {{project}} for each supported platform, with checksums, and describe how to install from one."]
  pl: [Buduj pliki dla każdej platformy, "Gotowe pliki trafiają do osób, które nie mają twoich narzędzi.", "Dodaj skrypt, który buduje archiwum {{project}} dla każdej obsługiwanej platformy wraz z sumami kontrolnymi, i opisz instalację."]
reproducibility:
  en: [Make a run reproducible, "A result counts only if the same code, data and seed give it again.", "Take every source of randomness in {{project}} from one seed, and pin the dependencies. Test that two small runs with one seed give the same figures."]
  pl: [Zapewnij powtarzalność wyników, "Wynik liczy się tylko wtedy, gdy ten sam kod, dane i ziarno dają go ponownie.", "Wyprowadź całą losowość w {{project}} z jednego ziarna i przypnij wersje zależności. Sprawdź testem, że dwa małe przebiegi z tym samym ziarnem dają te same liczby."]
data_quality:
  en: [Check the data before training, "Missing values, and rows shared by the training and test sets, spoil results silently.", "When {{project}} loads data, check the columns, ranges and missing values, and that no row is in two splits. Test each check with a small bad sample."]
  pl: [Sprawdzaj dane przed uczeniem, "Braki i wiersze wspólne dla zbioru uczącego i testowego po cichu psują wyniki.", "Przy wczytywaniu danych w {{project}} sprawdzaj kolumny, zakresy, braki oraz to, czy żaden wiersz nie trafia do dwóch zbiorów. Każdą kontrolę przetestuj na małej błędnej próbce."]
experiments:
  en: [Record every experiment, "Runs can be compared only if their settings are kept with their results.", "Have each run of {{project}} save its settings, commit, data version and metrics in a folder of its own, and add a command that lists the runs side by side."]
  pl: [Zapisuj każdy eksperyment, "Przebiegi da się porównać tylko wtedy, gdy ustawienia są zapisane razem z wynikami.", "Niech każdy przebieg {{project}} zapisuje ustawienia, commit, wersję danych i metryki we własnym katalogu. Dodaj polecenie, które zestawia przebiegi obok siebie."]

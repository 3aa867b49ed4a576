"""What English web sites say that is not news."""

# ruff: noqa: E501
from protestwire.lang.words import PageWords, word_set

_THIS = r"(?:this|that|the|our)\ (?:requested\ |full\ |entire\ |premium\ )?"
_PAGE = r"(?:page|article|story|content|url|(?:web)?site|resource|file)"

PAGE_WORDS = PageWords(
    walls={
        "a consent notice": r"""
              (?:we|our\ (?:\d+\ )?partners|(?:this|our)\ (?:web)?site)\b[^.]{0,60}
              \b(?:cookies|(?:store|access)\ information\ on|process\ (?:your\ )?personal\ data)
            | we\ and\ (?:our\ )?(?:\d+\ )?(?:\w+\ )?(?:vendors|partners)\ (?:use|store|process)
            | (?:essential|necessary|analytics|advertising)\ cookies | cookies\ are\ (?:essential|necessary|small)
            # An English site asks in the language of the scraper's country.
            | (?:verwende[nt]|nutz(?:en|t)|utilis(?:ons|e)|utiliza(?:mos)?|usamos|utilizz(?:iamo|a)|gebruik(?:en|t))\ [^.]{0,40}cookie
            | (?:value|respect|care\ about)\ your\ privacy | your\ (?:privacy|cookie)\ choices
            | (?:accept|reject|allow)\ (?:all\ )?cookies | before\ you\ continue
            | (?:clicking|selecting|click|select|choose)\ (?:on\ )?\W?(?:accept|i\ agree|agree)
            | (?:manage|withdraw)\ your\ (?:consent|cookie|privacy) | your\ consent\ to
            | you\ (?:agree|consent)\ to\ [^.]{0,30}cookies
            | ^(?:cookie|privacy)\ (?:consent|settings|preferences)\W*$""",
        "a check for robots": r"""
              you(?:\ are|'re)\ (?:not\ )?(?:an?\ )?(?:real\ )?(?:human|robot|bot|person)\b
            | are\ you\ (?:an?\ )?(?:human|robot|bot)\b | you\ were\ a\ bot | i(?:\ am|'m)\ not\ a\ robot
            | (?:unusual|suspicious|automated)\ (?:traffic|activity|requests|queries)\ from\ your
            | checking\ (?:your\ browser|if\ the\ site\ connection) | security\ of\ your\ connection
            | (?:complete|solve)\ the\ (?:security\ check|captcha) | (?:cloudflare\ ray|incapsula\ incident)\ id
            | you(?:\ have|'ve)\ been\ (?:temporarily\ )?(?:blocked|rate.limited) | ^press\ (?:&|and)\ hold
            | your\ (?:request|access|ip)[^.]{0,40}\ (?:blocked|limited|denied|banned)
            | (?:verify(?:ing)?|checking)\ your\ (?:connection|browser|device|request) | you\ will\ be\ redirected
            | (?:visit|request|traffic)s?\ (?:\w+\ ){1,3}automated | (?:tick|check)\ the\ box\ below
            | (?:complete|solve)\ the\ (?:puzzle|challenge\ below) | select\ all\ (?:squares|images)
            | ^request\ (?:blocked|unsuccessful|rejected)\W*$
            | you(?:\ are|'re)\ using\ automation | using\ a\ security\ service\ to\ protect\ itself
            | ^(?:just\ a\ moment|one\ more\ step|attention\ required|pardon\ our\ interruption
                |security\ check|human\ verification|captcha)\W*$""",
        "a demand to change the browser": r"""
              (?:enable|turn\ on|activate|allow)\ (?:cookies\ and\ )?(?:javascript|js|cookies)\b
            | ^javascript\ (?:is|must\ be|seems\ to\ be)\ (?:not\ |currently\ )?(?:[a-z]+abled|required|available)
            | (?:site|page|app)\ requires\ javascript | javascript\ is\ (?:disabled|turned\ off)\ in
            | (?:disable|turn\ off|pause)\ (?:your|any)\ ad.?block | you(?:\ are|'re)\ using\ an\ ad.?block
            | your\ browser\ is\ (?:not\ supported|no\ longer|out\ of\ date|outdated|unsupported)
            | (?:update|upgrade)\ your\ browser""",
        "an error page": rf"""
              {_PAGE}\ (?:that\ )?you(?:\ are|'re|\ were|\ have|'ve)?\ (?:looking\ for|requested|trying\ to)
            | ^(?:(?:sorry|oops|unfortunately)\W+(?:but\ )?)?(?:{_THIS})?{_PAGE}\ (?:\S*/\S*\ )?
              (?:(?:was|is|could)\ not|cannot|can't|couldn't|isn't|is\ no\ longer|no\ longer|does\ not|doesn't|not)
              \ (?:be\ |currently\ )?(?:found|available|exists?|reached|displayed|retrieved)
              (?:\W*$|\ on\ this\ server|\ in\ your|\ or\ )
            | ^(?:sorry\W+)?{_THIS}{_PAGE}\ (?:has\ (?:expired|been\ (?:re)?moved)|is\ (?:temporarily\ )?unavailable)\W*$
            | we\ (?:can't|cannot|couldn't|could\ not|were\ unable\ to)\ (?:seem\ to\ )?find\ (?:{_THIS}{_PAGE}|what\ you)
            | nothing\ was\ found\ at\ this\ location | you\ do(?:n't|\ not)\ have\ permission\ to
            | (?:not\ |un)available\ (?:in\ your\ (?:country|region|location|area)|in\ most\ european)
            | you\ are\ (?:attempting|trying)\ to\ access\ this | ^access\ to\ this\ page\ (?:has\ been|is)\ denied
            | please\ try\ again\ (?:later|in\ a) | server\ (?:encountered\ an|is\ temporarily\ unable)
            | wayback\ machine\ (?:has\ not|doesn't\ have) | this\ domain\ (?:name\ )?(?:is|may\ be)\ for\ sale
            | (?:we(?:\ are|'re)|(?:this|our)\ (?:web)?site\ is)\ (?:currently\ )?(?:down\ for|under(?:going)?)\ (?:scheduled\ )?maintenance
            | ^(?:http\ )?error\W{{1,3}}[45]\d\d\b | ^(?:40[0134]|410|429|451|50[0234])(?:\ error)?\W*$
            | ^(?:[45]\d\d\W{{1,3}})?(?:(?:page\ |file\ )?not\ found|forbidden|access\ denied|unauthorized
                |bad\ (?:gateway|request)|(?:internal\ )?server\ error|service\ (?:temporarily\ )?unavailable
                |gateway\ time-?out|too\ many\ requests|(?:oops\W+)?something\ went\ wrong)\W*$""",
    },
    paywall=rf"""
          (?:subscribe|register|(?:sign|log)\ ?(?:in|up)|create\ an?\ (?:free\ )?account|become\ a\ (?:member|subscriber))
          \b[^.]{{0,50}}\ to\ (?:continue\W*$|(?:continue|keep)\ reading|(?:read|view|unlock|access|see)\ (?:{_THIS}(?:{_PAGE}|rest)|on\b|more\b))
        | to\ (?:(?:continue|keep)\ reading|(?:read|view|unlock|access)\ {_THIS}(?:{_PAGE}|rest))
          [^.]{{0,60}}\b(?:subscri|register|(?:sign|log)(?:ged|ed)?\ ?(?:in|up))
        | (?:this|the\ (?:full|rest\ of\ th\w+))\ (?:premium\ )?(?:article|story|content|post)\ is\ [^.]{{0,60}}(?:subscribers|members)
        | you(?:\ have|'ve)\ (?:reached|used|read)\ [^.]{{0,40}}(?:limit|free\ (?:articles?|stories))
        | you\ (?:must|need\ to)\ (?:be\ )?(?:logged\ in|signed\ in|log\ in|sign\ in|a\ subscriber)
        | already\ (?:a\ (?:subscriber|member)|have\ an\ account|registered)\? | forgot(?:ten)?\ (?:your\ )?password
        | (?:sign|log)\ ?in\ (?:to|with)\ your | your\ session\ has\ (?:expired|timed\ out)
        | ^(?:(?:sign|log)\ ?in|(?:subscription|login)\ required|subscribe\ to\ read)\W*$""",
    to_the_reader=word_set("you your yours we our please sorry oops"),
    of_sites=word_set("""
        cookie cookies browser javascript captcha ip url page homepage website site server click
        privacy consent preferences settings advertising ads personalised personalized device
        subscribe subscription subscribers unlimited cancel password login account vendors link
        partners error id request requests search content access newsletters journalism online
        username browse article articles bookmark emailed newsletter inbox facebook twitter instagram comment
        verify verification automated bot bots robot captchas redirected
    """),
    of_reports=word_set("""
        said says told yesterday police protest protests protesters demonstrators strike workers
        government minister court monday tuesday wednesday thursday friday saturday sunday
        activists army attacked clash clashes crowd farmers killed marched marchers picket rally
        residents riot rioters soldiers striking students
        protested protesting demonstration marching rallied strikes strikers walkout picketed vigil
        boycott placards chanted campaigners villagers women drivers nurses teachers dockers miners
    """),
    past=r"\b(?:was|were|had|took|went|held|(?<!\bbe\ )(?<!been\ )(?<!\bis\ )(?<!are\ )(?<!\bor\ )\w{3,}ed)\b",
    call=r"""(?:(?:follow|add|join|email|contact|chat\ with)\ us|follow\ .{1,60}\ on\ (?:twitter|facebook|instagram)
        |sign\ up\ (?:for|to|here)|subscribe\ (?:to|now|here|today)|click\ here|share\ this|like\ this\ story
        |(?:write\ to|email)\ .{1,40}\ at\ \S+@|have\ a\ (?:news\ )?tip|listen\ to\ this|get\ the\ latest)\b""",
    published=r"\b(?:published|posted|created|filed|issued)\b",
    updated=r"\b(?:updated?|modified|edited|revised)\b",
    of_the_visit=r"""\b(?:^today|today(?:\ is|'s\ date|:)|retrieved|accessed|printed|saved|archived|captured|downloaded
        |current|expires?|photo|image|picture)(?!\w)""",
    in_stamps=word_set("""
        by on at in and of the for from published posted created filed issued first originally last
        updated modified edited revised am pm a p m min mins minute minutes hours ago read comment
        comments views staff reporter writer correspondent editor news st nd rd th under share date
        this article story was
    """),
    see_also=r"(?:related|read|see|also|more|watch)\b[\w ]{0,15}:|don['’]t\ miss",
    read_on=r"(?:read\ (?:more|on|the\ (?:full|rest))|continue\ reading|keep\ reading|full\ story)",
)

"""English names that the news uses and GeoNames lacks."""

from protestwire.lang.words import PlaceNames, Unit, word_set

_COUNTRIES = """
AE: UAE; BA: Bosnia, Bosnia-Herzegovina; CD: DRC, DR Congo, Zaire, Congo-Kinshasa,
Democratic Republic of Congo; CG: Republic of Congo, Congo-Brazzaville; CI: Cote d'Ivoire;
CV: Cape Verde; CZ: Czech Republic; GB: UK, Britain, Great Britain; KP: DPRK;
KR: Republic of Korea; MK: Macedonia; MM: Burma; MO: Macau; NL: Netherlands, Holland;
PS: Palestine, Palestinian Territories; RU: Russian Federation; SZ: Swaziland; TL: East Timor;
TR: Turkiye; TT: Trinidad; US: US, USA, United States of America; VA: Vatican City; VN: Viet Nam;
CN: People's Republic of China; LK: Ceylon
"""

_AREAS = """
CD: Congo; CG: Congo; KR: Korea; KP: Korea; US: America; SD: Darfur, Kordofan; PH: Mindanao, Luzon;
RU: Siberia, North Caucasus; UA: Donbas, Donbass; SO: Somaliland, Puntland; NG: Niger Delta;
IQ: Iraqi Kurdistan; GE: South Ossetia; AZ: Nagorno-Karabakh; ID: Sumatra, Java, Sulawesi;
PS/Gaza Strip: Gaza; GB/Northern Ireland: Ulster; CN/Tibet: Tibet Autonomous Region;
IN/Jammu and Kashmir: Kashmir, Kashmir Valley, Indian Kashmir, Indian-administered Kashmir,
Indian-controlled Kashmir, Indian-held Kashmir, J&K, Jammu & Kashmir;
PK/Azad Kashmir: Pakistani Kashmir, Pakistan-administered Kashmir, Pakistani-administered Kashmir;
IN/Andhra Pradesh: Andhra; SS: Southern Sudan; IN/Odisha: Orissa;
IN/Uttarakhand: Uttaranchal; IN/West Bengal: Bengal; IN/Uttar Pradesh: UP;
PK/Balochistan: Baluchistan; PK/Khyber Pakhtunkhwa: North-West Frontier Province, NWFP, Swat,
Swat Valley, Waziristan, North Waziristan, South Waziristan, Khyber Agency, Bajaur, Kurram,
Orakzai, Mohmand, Federally Administered Tribal Areas, FATA; EG/North Sinai: Sinai;
AF/Oruzgan: Uruzgan; AF/Ghowr: Ghor; AF/Maidan Wardak: Wardak; IQ/Salah ad Din: Saladin,
Salahuddin, Salaheddin; CD/Nord Kivu: North Kivu; RU/Ingushetiya: Ingushetia;
RU/North Ossetia-Alania: North Ossetia; RU/Kabardino-Balkariya: Kabardino-Balkaria;
YE/Hadramaout: Hadramaut, Hadhramaut, Hadramawt; MM/Rakhine: Arakan; MM/Kayin: Karen State;
SO/Lower Shabeelle: Lower Shabelle; SO/Middle Shabele: Middle Shabelle;
US/Georgia: Georgia; GE: Georgia;
CA/Quebec: Quebec; CA/British Columbia: BC; ZA/North West: Northwest Province;
ZA/KwaZulu-Natal: KZN; AU/New South Wales: NSW; DE/Rheinland-Pfalz: Rhineland-Palatinate
"""

_TOWNS_AND_SITES = """
US//Washington: Washington, Washington DC, DC, White House, Capitol Hill, National Mall,
US Capitol, United States Capitol, Lincoln Memorial;
US//New York City: New York, NYC, Broadway, Wall Street, Times Square, Zuccotti Park,
World Trade Center;
GB//London: Trafalgar Square, Downing Street, Whitehall, Westminster, Buckingham Palace, Heathrow;
FR//Paris: Champs-Elysees, Place de la Republique, Eiffel Tower, Bastille;
EG//Cairo: Tahrir Square; IQ//Baghdad: Tahrir Square, Green Zone, Sadr City;
CN//Beijing: Tiananmen, Tiananmen Square, Peking; TR//Istanbul: Taksim, Taksim Square, Gezi Park;
RU//Moscow: Red Square, Bolotnaya Square; UA//Kyiv: Kiev, Maidan Nezalezhnosti;
GR//Athens: Syntagma, Syntagma Square; ES//Madrid: Puerta del Sol; DE//Berlin: Brandenburg Gate;
IN//New Delhi: New Delhi, Jantar Mantar, India Gate, Ramlila Maidan;
AR//Buenos Aires: Buenos Aires; IN//Mumbai: Bombay, Azad Maidan;
IN//Chennai: Madras; IN//Kolkata: Calcutta; IN//Bengaluru: Bangalore; MM//Yangon: Rangoon;
AR//Buenos Aires: Plaza de Mayo; MX//Mexico City: Zocalo; CZ//Prague: Wenceslas Square;
BH//Manama: Pearl Roundabout, Pearl Square; ZA//Pretoria: Union Buildings, Tshwane;
ZA//Johannesburg: Joburg; PS//Gaza: Gaza City; HK//Hong Kong: Admiralty, Mongkok, Legco;
IL//Jerusalem: Temple Mount, Al-Aqsa Mosque, Knesset
"""

# Postal codes come from the index.
_STATE_ABBREVIATIONS = """
Alabama: Ala; Arizona: Ariz; Arkansas: Ark; California: Calif; Colorado: Colo; Connecticut: Conn;
Delaware: Del; Florida: Fla; Georgia: Ga; Illinois: Ill; Indiana: Ind; Kansas: Kan, Kans;
Kentucky: Ky; Louisiana: La; Maryland: Md; Massachusetts: Mass; Michigan: Mich; Minnesota: Minn;
Mississippi: Miss; Missouri: Mo; Montana: Mont; Nebraska: Neb; Nevada: Nev; Oklahoma: Okla;
Oregon: Ore; Pennsylvania: Pa, Penn; Tennessee: Tenn; Texas: Tex; Vermont: Vt; Virginia: Va;
Washington: Wash; West Virginia: W.Va; Wisconsin: Wis; Wyoming: Wyo
"""


_DEMONYMS = """
AE: Emirati; AF: Afghan; AL: Albanian; AM: Armenian; AO: Angolan; AR: Argentine, Argentinian;
AT: Austrian; AU: Australian; AZ: Azerbaijani, Azeri; BA: Bosnian; BD: Bangladeshi; BE: Belgian;
BF: Burkinabe; BG: Bulgarian; BH: Bahraini; BI: Burundian; BJ: Beninese; BO: Bolivian;
BR: Brazilian; BT: Bhutanese; BW: Botswanan; BY: Belarusian; CA: Canadian; CD: Congolese;
CG: Congolese;
CF: Central African; CH: Swiss; CI: Ivorian; CL: Chilean; CM: Cameroonian; CN: Chinese, Tibetan;
CO: Colombian; CR: Costa Rican; CU: Cuban; CY: Cypriot; CZ: Czech; DE: German; DJ: Djiboutian;
DK: Danish; DO: Dominican; DZ: Algerian; EC: Ecuadorian, Ecuadorean; EE: Estonian; EG: Egyptian;
ER: Eritrean; ES: Spanish, Spaniard, Catalan; ET: Ethiopian; FI: Finnish; FJ: Fijian; FR: French;
GA: Gabonese; GB: British, Briton, Scottish, Welsh, Northern Irish; GE: Georgian; GH: Ghanaian;
GM: Gambian; GN: Guinean; GR: Greek; GT: Guatemalan; GY: Guyanese; HK: Hongkonger; HN: Honduran;
HR: Croatian; HT: Haitian; HU: Hungarian; ID: Indonesian; IE: Irish; IL: Israeli;
IN: Indian, Kashmiri; IQ: Iraqi; IR: Iranian; IS: Icelandic; IT: Italian; JM: Jamaican;
JO: Jordanian; JP: Japanese; KE: Kenyan; KG: Kyrgyz; KH: Cambodian; KP: North Korean, Korean;
KR: South Korean, Korean; KW: Kuwaiti; KZ: Kazakh; LA: Laotian; LB: Lebanese; LK: Sri Lankan;
LR: Liberian; LT: Lithuanian; LV: Latvian; LY: Libyan; MA: Moroccan; MD: Moldovan;
ME: Montenegrin; MG: Malagasy; MK: Macedonian; ML: Malian; MM: Burmese; MN: Mongolian;
MR: Mauritanian; MT: Maltese; MU: Mauritian; MV: Maldivian; MW: Malawian; MX: Mexican;
MY: Malaysian; MZ: Mozambican; NA: Namibian; NE: Nigerien; NG: Nigerian; NI: Nicaraguan;
NL: Dutch; NO: Norwegian; NP: Nepali, Nepalese; NZ: New Zealander; OM: Omani; PA: Panamanian;
PE: Peruvian; PG: Papua New Guinean; PH: Philippine, Filipino; PK: Pakistani; PL: Polish;
PR: Puerto Rican; PS: Palestinian, Gazan; PT: Portuguese; PY: Paraguayan; QA: Qatari;
RO: Romanian; RS: Serbian; RU: Russian, Chechen; RW: Rwandan; SA: Saudi, Saudi Arabian;
SD: Sudanese; SE: Swedish; SG: Singaporean; SI: Slovenian; SK: Slovak; SL: Sierra Leonean;
SN: Senegalese; SO: Somali, Somalian; SS: South Sudanese; SV: Salvadoran; SY: Syrian; SZ: Swazi;
TD: Chadian; TG: Togolese; TH: Thai; TJ: Tajik; TL: Timorese, East Timorese; TM: Turkmen;
TN: Tunisian; TO: Tongan; TR: Turkish; TW: Taiwanese; TZ: Tanzanian; UA: Ukrainian; UG: Ugandan;
US: American; UY: Uruguayan; UZ: Uzbek; VE: Venezuelan; VN: Vietnamese; XK: Kosovar, Kosovan;
YE: Yemeni; ZA: South African; ZM: Zambian; ZW: Zimbabwean
"""

# Agencies that report from everywhere are left out.
_OUTLETS = """
IN: hindu, hindustantimes, indiatimes, indianexpress, newindianexpress, ndtv, deccanherald,
deccanchronicle, tribuneindia, telegraphindia, indiatoday, firstpost, pti; PK: dawn;
HK: scmp, southchinamorningpost, hongkongfp; CN: xinhua, xinhuanet, globaltimes, peoplesdaily;
ZA: news24, sowetan, mailguardian, sapa, enca; NG: punchng, vanguardngr, premiumtimesng, dailytrust;
GB: guardian, independent, dailymail, dailytelegraph; IE: irishtimes; CA: globeandmail, cbc;
US: nytimes, washingtonpost, latimes, usatoday, npr, foxnews, wsj, chicagotribune, nypost;
IL: haaretz, jpost, timesofisrael; TR: hurriyetdailynews, dailysabah; TH: bangkokpost;
PH: inquirer, rappler, philstar; SG: straitstimes; KE: dailynation; BD: bdnews24, thedailystar;
ID: thejakartapost; MM: irrawaddy; RU: tass, themoscowtimes; UA: kyivpost; KR: yonhap
"""

_MODIFIERS = word_set("""
    north south east west northern southern eastern western central northeast northwest
    southeast southwest northeastern northwestern southeastern southwestern upper lower greater
    downtown metro metropolitan rural inner mainland occupied border coast island islands valley
    peninsula autonomous outskirts
""")
_UNITS: dict[Unit, str] = {
    "site": """
        square street road avenue highway bridge park airport station university college campus
        school hospital prison jail market bazaar mosque church temple hotel hall house building
        stadium centre center plaza junction chowk maidan nagar colony cbd suburb neighbourhood
        neighborhood quarter area areas locality localities suburbs neighbourhoods neighborhoods
        estate court camp base
    """,
    "town": "city cities town towns village villages hamlet township port",
    "capital": "capital",
    "district": """
        district districts county municipality taluk taluka tehsil mandal upazila agency regency
        raion division
    """,
    "region": """
        province provinces state states governorate governorates region regions oblast krai
        prefecture department territory republic
    """,
}

PLACE_NAMES = PlaceNames(
    countries=_COUNTRIES,
    areas=_AREAS,
    towns_and_sites=_TOWNS_AND_SITES,
    demonyms=_DEMONYMS,
    state_abbreviations=_STATE_ABBREVIATIONS,
    outlets=_OUTLETS,
    modifiers=_MODIFIERS,
    units={word: unit for unit, words in _UNITS.items() for word in words.split()},
    of=word_set("of"),
    conjunctions=word_set("and"),
    near=word_set("near outside from north_of south_of east_of west_of"),
    within=word_set("in of"),
    titles=word_set("mr mrs ms"),
    articles=word_set("the"),
    nationwide=word_set("""
        nationwide nation-wide countrywide country-wide across_the_country across_the_nation
        around_the_country throughout_the_country all_over_the_country national_strike
    """),
    here=word_set("here the_city this_city the_town downtown city_hall town_hall"),
    distances=word_set("km kms kilometres kilometers miles from_here near_here"),
)

"""Where an event took place, resolved offline against GeoNames."""

from protestwire.events.places.article import ArticlePlaces
from protestwire.events.places.countries import country_code_of, country_names
from protestwire.events.places.index import prepare
from protestwire.events.places.place import Place, are_apart

__all__ = ["ArticlePlaces", "Place", "are_apart", "country_code_of", "country_names", "prepare"]

from collections import Counter

from ninja import Schema

from webapp.site.api import api


def descendants(kind):
    return {each for child in kind.__subclasses__() for each in (child, *descendants(child))}


def test_no_two_schemas_share_a_name_and_so_hide_each_other_in_the_openapi_document():
    published = api.get_openapi_schema()["components"]["schemas"]
    names = Counter(each.__name__ for each in descendants(Schema) if each.__module__.startswith("webapp."))
    assert [name for name, count in names.items() if count > 1 and name in published] == []

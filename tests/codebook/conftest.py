import pytest
from planted import studied, year_of_reviews


@pytest.fixture(scope="session")
def year():
    return year_of_reviews(600)


@pytest.fixture(scope="session")
def study(year):
    return studied(year)

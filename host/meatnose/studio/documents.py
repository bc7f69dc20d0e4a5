"""The pages that open in a tab of their own, or are saved: the reports, and a test's record."""

from collections.abc import Callable

from fastapi import FastAPI, Response

from meatnose.errors import MeatnoseError, explain
from meatnose.model.folder import REPORT
from meatnose.studio.state.studio import Studio

# A model's folder may come from anyone, so its report must not run scripts beside the studio.
_HEADERS = {"content-security-policy": "sandbox allow-modals", "cache-control": "no-store"}


def add_documents(app: FastAPI, studio: Studio) -> None:
    """FastAPI calls these in threads. The reports' modules are slow to load, so they wait."""

    @app.get("/documents/model")
    def model_report() -> Response:
        def read() -> str:
            if not studio.model_folder:
                raise MeatnoseError("No model is open.")
            return (studio.model_folder.path / REPORT).read_text("utf-8", errors="replace")

        return _document(read)

    @app.get("/documents/office")
    def office(language: str) -> Response:
        from meatnose.report.office.report import office_report

        return _document(lambda: office_report(studio.path, None, language, studio.notices)[0])

    @app.get("/documents/paperwork")
    def sheet_to_print(sheet: str, language: str, finds: str) -> Response:
        from meatnose.report.paperwork import paperwork

        return _document(lambda: paperwork(sheet, language, finds))

    @app.get("/documents/test")
    def record_of_test(test: int, unit: str, key: str, language: str) -> Response:
        from meatnose.report.office.record import laboratory_record

        return _document(
            lambda: laboratory_record(studio.path, test, unit, key, language, studio.notices)[0]
        )


def _document(make: Callable[[], str]) -> Response:
    try:
        page = make().encode(errors="backslashreplace")
    except (MeatnoseError, OSError) as error:
        return Response(explain(error).encode(errors="replace"), 409, media_type="text/plain")
    return Response(page, headers=_HEADERS, media_type="text/html")

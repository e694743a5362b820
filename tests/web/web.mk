# The dashboard in Chromium and the metrics in Prometheus; included by the Makefile. ONLY=WORD narrows them.

.PHONY: test-web bench-web screenshots

RUN_WEB_PYTHON = PYTHONPATH=tests/system $(RUN_PYTHON)

test-web: all
	@deploy/install-packages test web
	$(RUN_WEB_PYTHON) tests/system/run --folder tests/web -j 2 $(ONLY)

bench-web: all
	@deploy/install-packages test web
	$(RUN_WEB_PYTHON) tests/web/bench.py

screenshots: all
	@deploy/install-packages test web
	$(RUN_WEB_PYTHON) tests/web/screenshots.py $(BUILD)/screenshots

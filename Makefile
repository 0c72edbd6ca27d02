PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
WORK := $(CURDIR)/.work
GALAXY := $(WORK)/galaxy-venv/bin
GALAXY_TEST := $(GALAXY)/pytest -p no:cacheprovider -v --durations=0 -c galaxy_tools/local/pytest.ini
VERSION := $(shell sed -n 's/^__version__ = "\(.*\)"/\1/p' tfpm_core/__init__.py)

export TFPM_BIN ?= $(abspath $(BIN))
export BLAST_USAGE_REPORT := false
export ORT_DISABLE_TELEMETRY := 1

.PHONY: demo test lint docs programs test-programs install-test galaxy galaxy-lint galaxy-quick galaxy-test slurm-test browser-test conda

demo: $(VENV)/installed
	@mkdir -p $(WORK)
	$(BIN)/tfpm predict test-data/proteins.fasta -o .work/demo.tsv
	$(BIN)/tfpm report .work/demo.tsv -o .work/demo.html
	@awk -F '\t' 'NR == 1 {$$1 = "protein"; $$5 = "DNA"; $$7 = "TF"; $$9 = "region"; $$12 = "methylation"} \
		{printf "%-11s %-4s %-4s %-23s %-8s %s\n", $$1, $$5, $$7, $$8, (NR > 1 && $$9 ? $$9 "-" $$10 : $$9), $$12}' .work/demo.tsv
	@echo "The whole table is .work/demo.tsv. Open .work/demo.html in a browser."

test: test-programs $(VENV)/developing
	$(BIN)/pytest

lint: $(VENV)/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: $(VENV)/installed
	$(BIN)/python scripts/api_reference.py > docs/python.md

$(VENV)/installed: setup.cfg
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/developing: $(VENV)/installed
	$(BIN)/pip install --quiet --editable ".[dev,train]"
	touch $@

programs:
	@scripts/need-programs psiblast:ncbi-blast+ hhblits:hhsuite mmseqs:mmseqs2

# GenomeTools validates the GFF3.
test-programs: programs
	@scripts/need-programs gt:genometools hmmsearch:hmmer

# FROM may list wheel, sdist and git.
install-test: $(VENV)/developing
	scripts/check-install $(BIN)/python $(or $(FROM),wheel sdist git)

# Galaxy pins its own dependencies, so it gets an environment of its own.
$(GALAXY)/installed: galaxy_tools/local/requirements.txt
	$(PYTHON) -m venv $(WORK)/galaxy-venv
	$(GALAXY)/pip install --quiet --requirement $<
	touch $@

galaxy: programs $(VENV)/installed $(GALAXY)/installed
	$(GALAXY)/python galaxy_tools/local/server.py

# The linters that are skipped ask the Tool Shed and bio.tools.
galaxy-lint: $(GALAXY)/installed
	$(GALAXY)/planemo shed_lint --tools --report_level warn --skip version_bumped,BioToolsValid \
		galaxy_tools/tfpm_core galaxy_tools/data_manager_tfpm_database
	$(GALAXY)/planemo workflow_lint --iwc --report_level warn galaxy_tools/workflows/*/

galaxy-quick: galaxy-lint $(VENV)/installed
	$(GALAXY_TEST) galaxy_tools/local/test_planemo.py -m quick

galaxy-test: galaxy-lint programs $(VENV)/developing
	$(GALAXY_TEST) galaxy_tools/local/test_planemo.py

browser-test: $(VENV)/installed $(GALAXY)/installed
	@scripts/need-programs chromium:chromium
	$(GALAXY_TEST) galaxy_tools/local/test_browser.py

# Needs root, for Slurm and for a network with nothing but loopback.
slurm-test: programs $(VENV)/installed $(GALAXY)/installed
	@scripts/need-programs slurmctld:slurm-wlm munged:munge ip:iproute2
	unshare --net sh -c 'ip link set lo up && ip address add 127.0.0.2/8 dev lo scope host && \
		$(GALAXY_TEST) galaxy_tools/local/test_slurm.py'

# Needs micromamba. The environment has the name under which Galaxy looks for the requirement.
conda: export CONDARC := $(CURDIR)/conda-recipe/condarc
conda: ENVIRONMENT := $(WORK)/conda/envs/__tfpm-core@$(VERSION)
conda: CONDA_BUILD := PATH=$(WORK)/conda/bin:$$PATH conda-build --quiet --override-channels -c conda-forge \
	--croot $(WORK)/conda-build --output-folder $(WORK)/channel
# These are on Bioconda. Their makers' wheels stand in for them, so that conda-forge is the only channel needed.
conda: FROM_BIOCONDA := pyhmmer scoring-matrices pyopal
conda: $(VENV)/developing $(GALAXY)/installed
	test -x $(WORK)/conda/bin/conda-build || \
		micromamba create -q -y -p $(WORK)/conda --override-channels -c conda-forge conda-build
	$(BIN)/python -m build --quiet --sdist
	rm -rf $(ENVIRONMENT) $(WORK)/channel $(WORK)/conda-build $(WORK)/recipes
	for name in $(FROM_BIOCONDA); do \
		scripts/wheel-recipe $(BIN)/python $$name $(WORK)/recipes/$$name && \
		$(CONDA_BUILD) $(WORK)/recipes/$$name || exit 1; \
	done
	$(CONDA_BUILD) -c file://$(WORK)/channel conda-recipe
	micromamba create -q -y -p $(ENVIRONMENT) --override-channels -c file://$(WORK)/channel -c conda-forge tfpm-core
	cd / && $(ENVIRONMENT)/bin/tfpm predict $(CURDIR)/test-data/queries.fasta | grep bHLH
	$(GALAXY_TEST) galaxy_tools/local/test_conda.py

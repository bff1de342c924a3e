# Why, and how often, does L1 set coefficients to zero where L2 does not?
#
# settings → sample → solve → aggregate → draw → report
# The default settings are in config/config.yaml.

from snakemake.utils import min_version

min_version("9.27")


report: "report/en/provenance/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/shards.smk"
include: "workflow/rules/explorer.smk"


for study in known_studies():

    include: f"workflow/rules/{study}.smk"


include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/freshness.smk"


rule all:
    default_target: True
    input:
        rules.report.output,
        EVERYTHING,

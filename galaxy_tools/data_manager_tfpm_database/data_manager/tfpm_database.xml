<tool id="data_manager_tfpm_database" name="tfpm database" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" tool_type="manage_data" profile="@PROFILE@" license="MIT">
    <description>prepare a protein database for the tfpm profile tools</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_0227"/>
    <expand macro="requirements">
        <expand macro="blast"/>
        <expand macro="hhsuite"/>
        <expand macro="mmseqs2"/>
    </expand>
    <command detect_errors="exit_code"><![CDATA[
        mkdir -p '$out_file.extra_files_path' &&
        tfpm database
        #if $source.kind == 'swissprot'
            --download
        #else
            '$source.fasta'
        #end if
        --engine $engine --name '$name' @THREADS@ -o '$out_file.extra_files_path/$value' &&
        cp '$entry' '$out_file'
    ]]></command>
    <configfiles>
        <configfile name="entry"><![CDATA[{"data_tables": {"tfpm_databases": [{"value": "$value", "name": "$name", "engine": "$engine", "format": "@DATABASE_FORMAT@", "path": "$value"}]}}]]></configfile>
    </configfiles>
    <inputs>
        <conditional name="source">
            <param name="kind" type="select" label="Proteins">
                <option value="swissprot" selected="true">Download current Swiss-Prot from UniProt</option>
                <option value="history">A protein FASTA from the history</option>
            </param>
            <when value="swissprot"/>
            <when value="history">
                <param name="fasta" type="data" format="fasta,fasta.gz" label="Protein FASTA"/>
            </when>
        </conditional>
        <param argument="--engine" type="select" label="Prepare for">
            <option value="psiblast" selected="true">PSI-BLAST, and both fast searches (a minute for Swiss-Prot)</option>
            <option value="hhblits">HHblits, and its fast search (about 16 core-hours for Swiss-Prot)</option>
        </param>
        <param name="value" type="text" optional="false" label="Unique id" help="Such as swissprot_2027_01. Use a new one for each release.">
            <validator type="regex" message="Use letters, digits and underscores">^[A-Za-z0-9_]+$</validator>
        </param>
        <param argument="--name" type="text" optional="false" label="Name that users see">
            <validator type="regex" message="Use letters, digits, blanks and . , ( ) _ - only, and start with a letter or digit">^[A-Za-z0-9][A-Za-z0-9 .,()_-]*$</validator>
        </param>
    </inputs>
    <outputs>
        <data name="out_file" format="data_manager_json"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <conditional name="source">
                <param name="kind" value="history"/>
                <param name="fasta" value="database.fasta"/>
            </conditional>
            <param name="value" value="made_by_test"/>
            <param name="name" value="Made by the test"/>
            <output name="out_file">
                <assert_contents>
                    <has_json_property_with_text property="engine" text="psiblast"/>
                </assert_contents>
            </output>
            <assert_stderr>
                <has_text text="Made by the test is ready: 34 sequences"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
Prepares a protein database, and adds it to the table ``tfpm_databases``, where the tfpm profile tools find it.

Swiss-Prot prepared for PSI-BLAST serves every bundled model, and takes about 0.5 GB. The default model of tfpm predict
needs no database at all.
    ]]></help>
    <expand macro="citations"/>
</tool>

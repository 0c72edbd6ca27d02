<data_managers>
    <data_manager tool_file="data_manager/tfpm_database.xml" id="data_manager_tfpm_database">
        <data_table name="tfpm_databases">
            <output>
                <column name="value"/>
                <column name="name"/>
                <column name="engine"/>
                <column name="format"/>
                <column name="path" output_ref="out_file">
                    <move type="directory">
                        <source>${path}</source>
                        <target base="${GALAXY_DATA_MANAGER_DATA_PATH}">tfpm_databases/${value}</target>
                    </move>
                    <value_translation>${GALAXY_DATA_MANAGER_DATA_PATH}/tfpm_databases/${value}</value_translation>
                    <value_translation type="function">abspath</value_translation>
                </column>
            </output>
        </data_table>
    </data_manager>
</data_managers>

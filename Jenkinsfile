// The plugin's own build. Lab tests need root and are left to .ci/run.
node('maven-17') {
    checkout scm
    try {
        sh 'mvn -B -ntp -Pjenkins,lint verify'
        archiveArtifacts 'src/plugin/target/flavorfit.hpi'
    } finally {
        junit allowEmptyResults: true, testResults: 'src/*/target/surefire-reports/*.xml'
    }
}

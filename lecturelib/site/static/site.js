import { initializeAnswers } from "./answers.js";
import { initializeFigures } from "./figures.js";
import { initializeCourseProgress } from "./progress.js";
import { initializeScrolling } from "./scrolling.js";

const [lesson, lessonList, practice] = ["lesson", "lesson-list", "practice-panel"].map((id) =>
  document.getElementById(id),
);
if (lesson) initializeAnswers(lesson.dataset.name);
if (lessonList) initializeCourseProgress(lessonList);
if (practice) import("./practice.js").then(({ initializePractice }) => initializePractice(practice));
initializeFigures();
initializeScrolling(document.querySelector("article"));

// The theme leaves these landmarks without a name or a role.
document.querySelector(".sidebar-drawer").ariaLabel = "Course";
document.querySelector(".toc-drawer").ariaLabel = "On this page";
const backToTopLink = document.querySelector(".back-to-top");
const navigation = Object.assign(document.createElement("nav"), { ariaLabel: "Back to top" });
backToTopLink.replaceWith(navigation);
navigation.append(backToTopLink);
